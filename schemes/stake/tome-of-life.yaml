# yaml-language-server: $schema=../schema.json
title: Stake tome of life
description: An alias of stake/scarab-spin, whose reels it shares.
extends: stake/scarab-spin
evidence: operator
vectors:
  - server_seed: 261a8622461f2564dc65b07b1af9e2fa
    client_seed: 66a9d4e09561e01e2be5ba41252eb39f
    nonce: 1
    params: {spin: 0}
    outcome: [28, 5, 23, 28, 12]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/tome-of-life.json
  - server_seed: 261a8622461f2564dc65b07b1af9e2fa
    client_seed: 66a9d4e09561e01e2be5ba41252eb39f
    nonce: 247
    params: {spin: 1}
    outcome: [5, 27, 9, 10, 10]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/tome-of-life.json
  - server_seed: 261a8622461f2564dc65b07b1af9e2fa
    client_seed: 66a9d4e09561e01e2be5ba41252eb39f
    nonce: 247
    params: {spin: 2}
    outcome: [22, 6, 26, 28, 25]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/tome-of-life.json
