# yaml-language-server: $schema=../schema.json
title: Stake crash
description: >-
  The default salt is that of the chain announced in July 2019. That chain is finite, so a hash that
  misses its end may belong to a later one; give that chain's salt as the client seed.
extends: stake/_chain
evidence: live
era: {from: "2019-07"}
sources:
  - stake.com/provably-fair
  - bitcointalk.org topic 5162888
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "78a9757d3be42b74a3f70239078ad9317125fe9ee630d5bdada46de963e56752"
      salt: "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4"
      length: 10000000
defaults:
  client_seed: "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4" # Bitcoin block 584,500
outcome: max(1, floor(2**32 / (bits(32) + 1) * 0.99, 2))
result: {kind: crash, edge: 0.01}
# The calculator also shows the result before it is cut to two places.
accept: floor(claim, 2) == outcome
vectors:
  - server_seed: "f951df36a7a0781b332493fe5d0fe38f64a0517d9318c20a664ff88142b89699"
    client_seed: "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4"
    outcome: 1.21
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Crash.test.js
  - server_seed: "aae5fe25c5103743d9b00b086798e306ab5a5194bf2a48c53417f8f1d1bb0a6d"
    client_seed: "090b2a2d6ade5d4eff2773a12a495c1d"
    outcome: 2.56
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/crash.json
  - server_seed: "b4e7b335045da0a2666145980d03ed440a2e150e5369c72c7e6e24aeeb95f791"
    client_seed: "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4"
    outcome: 2.56
    evidence: operator
    source: KyranRana/stake-provably-fair-api src/test/Crash.test.ts
