# yaml-language-server: $schema=../schema.json
title: Stake flip
extends: stake/_generator
evidence: operator
params:
  rounds: {type: integer, minimum: 1, maximum: 20, default: 20, from: length, description: How many flips were played.}
outcome: '["tails" if fraction() <= 0.5 else "heads" for flip in range(rounds)]'
result: {kind: path}
vectors:
  - server_seed: 8b9c7cf18c001dfb7ea6f6fe52f3df95
    client_seed: 247e90a65d07b3c4d629ada402918f03
    nonce: 0
    params: {rounds: 20}
    outcome: [
      heads, heads, heads, heads, tails, heads, heads, heads, heads, tails, heads, heads, tails,
      tails, heads, heads, tails, heads, heads, tails]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/flip.json
  - server_seed: 8b9c7cf18c001dfb7ea6f6fe52f3df95
    client_seed: 247e90a65d07b3c4d629ada402918f03
    nonce: 1
    params: {rounds: 20}
    outcome: [
      tails, heads, tails, heads, tails, tails, heads, heads, tails, heads, heads, heads, tails,
      tails, tails, tails, tails, tails, tails, tails]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/flip.json
