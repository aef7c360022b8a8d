# yaml-language-server: $schema=../schema.json
title: Stake snakes
description: The totals of five throws of two dice.
extends: stake/_generator
evidence: operator
outcome: "[randint(6) + randint(6) + 2 for throw in range(5)]"
result: {kind: other}
vectors:
  - server_seed: 6f2359d994c63b1e32f357379aa2e372
    client_seed: a8530c7a3bb928ac086d7ade9b07de9b
    nonce: 0
    outcome: [9, 6, 9, 4, 8]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/snakes.json
  - server_seed: 6f2359d994c63b1e32f357379aa2e372
    client_seed: a8530c7a3bb928ac086d7ade9b07de9b
    nonce: 1
    outcome: [7, 9, 7, 7, 11]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/snakes.json
