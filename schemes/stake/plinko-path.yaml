# yaml-language-server: $schema=../schema.json
title: Stake plinko (path)
other_names: [Plinko]
description: The ball's turns from the top peg down, which some records give in place of the multiplier of stake/plinko.
extends: stake/_generator
evidence: live
params:
  rows: {type: integer, minimum: 8, maximum: 16, from: length}
outcome: '[pick(["L", "R"]) for row in range(rows)]'
result: {kind: path}
vectors:
  - server_seed: 05ab9aeec2e6a8cd924f2aeab4dabe68f53c75c43c5fde1f2e0b5103cdd8efc9
    commitment: 892c49b804dea2b7ab4845b70f5a0ad8fbe05a6d90a6defb4b532112b87b6889
    client_seed: Se6QIZfZ
    nonce: 1
    params: {rows: 16}
    outcome: [L, L, R, R, L, L, L, L, R, R, L, R, L, R, L, R]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Plinko.test.js
  - server_seed: e8df2cc3b9ccb583ce5ea92336842387
    client_seed: 83e27f682128eb1852b048203dfd6931
    nonce: 1
    params: {rows: 8}
    outcome: [R, R, L, R, R, R, R, R]
    evidence: operator
    source: GuidoHam/fairplay-verifier tests/run-tests.js
