# yaml-language-server: $schema=../schema.json
title: Stake roulette
description: The pocket's number, 0 to 36.
extends: stake/_generator
evidence: live
outcome: randint(37)
result: {kind: wheel, minimum: 0, maximum: 36, step: 1}
vectors:
  - server_seed: 2c4f173f849a236499c5f6b7fe245a2d1b20d1c00f28caa7aa9186b9b0137138
    commitment: f94239a8450e06eacc15ebdba496b67b98594c365ebe529a178e5a13df9abb79
    client_seed: OpNst_Ro
    nonce: 1
    outcome: 14
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Roulette.test.js
  - server_seed: f7b51b19a4563681f2c1e00ef747884a
    client_seed: 94ffb08138facf8cffa9c376d703aaed
    nonce: 0
    outcome: 33
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/roulette.json
