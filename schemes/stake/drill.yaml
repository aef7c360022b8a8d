# yaml-language-server: $schema=../schema.json
title: Stake drill
description: The multipliers of the three drills.
extends: stake/_generator
evidence: operator
constants: {cap: 2000000}
outcome: "[floor(min(cap, max(1, 0.98 / (1 - fraction()))), 2) for drill in range(3)]"
result: {kind: crash, edge: 0.02}
doubt:
  reason: the cap of 2,000,000 is a third party's figure, which no known result confirms
  when: cap in outcome
vectors:
  - server_seed: e9d7e56f67bf5ba273a85efea28ade0a
    client_seed: af34766105e5036cdc101741e5172420
    nonce: 0
    outcome: [2.94, 1.77, 6.1]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/drill.json
  - server_seed: e9d7e56f67bf5ba273a85efea28ade0a
    client_seed: af34766105e5036cdc101741e5172420
    nonce: 2
    outcome: [1.03, 5.22, 1.75]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/drill.json
