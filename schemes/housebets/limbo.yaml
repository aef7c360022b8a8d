# yaml-language-server: $schema=../schema.json
title: HouseBets limbo
extends: housebets/_generator
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
# In doubles, as published. Exact arithmetic is 0.01 higher for 40 of the 2^32 words.
outcome: max(1, floor(min(1e8 / (fraction() * 1e8) * 0.99, 10**6), 2))
result: {kind: crash, edge: 0.01}
bet:
  requires: [target >= 1]
  wins: outcome >= target
  multiplier: target
  payout: floor(stake * multiplier, 8)
  advertised_return: 0.99
vectors:
  - server_seed: 152d05661cb434ac02f3091569cf60bfefc16de3114dc997e5dcbb9e710ab226
    commitment: b28ee061bb3010d95527e0ffff7877360bebc15eb41e5c6818f6db7d43e721f3
    client_seed: pflimbobad8d7f1be39fcdf2c9e28f0c457e70f
    nonce: 2
    outcome: 1
    evidence: live
    source: ProvablyFair-org/housebets-limbo docs/ALGORITHM.md
  - server_seed: housebets-demo-server-seed-0001
    client_seed: demo-client
    nonce: 1
    outcome: 1.38
    evidence: operator
    source: ProvablyFair-org/housebets-limbo docs/ALGORITHM.md
