# yaml-language-server: $schema=../schema.json
title: Stake limbo (10^8 steps)
description: The calculator's formula in April 2020. The real bets at hand, of 2019, fit stake/limbo as well.
extends: stake/limbo
era: {from: "2019", to: 2020-04, note: The change to stake/limbo came at an unknown date before May 2025.}
evidence: live
outcome: max(1, floor(10**8 / (randint(10**8) + 1) * 0.99, 2))
result: {kind: crash, edge: 0.01}
vectors:
  - server_seed: 0723cade85eb0996f4a20eabedd973fae0e301e709f34bc87be5bf7f347f7aab
    commitment: 2d370d8dd501039579530f781d5cac42c0897ff47fb69352a46e4c2f773e029e
    client_seed: Hxn8AwMB
    nonce: 2
    outcome: 7.63
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Limbo.test.js
  - server_seed: e8df2cc3b9ccb583ce5ea92336842387
    client_seed: 83e27f682128eb1852b048203dfd6931
    nonce: 1942124
    outcome: 3807692.3
    evidence: operator
    source: lucasholder/fair src/games/limbo.rs
