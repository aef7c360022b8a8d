# yaml-language-server: $schema=../schema.json
title: Stake limbo
description: What the calculator runs, which is not quite the formula that Stake publishes. It differs from stake/limbo-v1 in about 0.3% of bets.
extends: stake/_generator
era: {from: 2025-05, note: The change from stake/limbo-v1 came at an unknown date after April 2020.}
evidence: operator
outcome: max(1, floor(2**24 / (bits(24) + 1) * 0.99, 2))
result: {kind: crash, edge: 0.01}
# The calculator also shows the result unrounded.
accept: floor(claim, 2) == outcome
bet:
  requires: [target >= 1]
  wins: outcome >= target
  multiplier: target
  advertised_return: 0.99
vectors:
  - server_seed: 5c5c42b55822f994bd955a4416775190
    client_seed: 40cea334816e7a68ed62d208ce4a2572
    nonce: 0
    outcome: 17.41
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/limbo.json
  - server_seed: e8df2cc3b9ccb583ce5ea92336842387
    client_seed: 83e27f682128eb1852b048203dfd6931
    nonce: 1
    outcome: 1.38
    evidence: operator
    source: GuidoHam/fairplay-verifier tests/run-tests.js
