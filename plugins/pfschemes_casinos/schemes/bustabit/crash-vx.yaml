# yaml-language-server: $schema=../../../../schemes/schema.json
title: Bustabit crash (Vx, 2024 to 2025)
description: >-
  A third party, ActuallyFair's Vx, signed each game, and its BLS signature keyed the HMAC. The
  operator published the signing key when Vx shut down, so the signatures can be recomputed.
  Needs the bls extra.
extends: bustabit/_chain-v2
evidence: live
era: {from: "2024", to: "2025-10", note: Games 10000001 to 12279450.}
sources:
  - bustabit/verifier src/
  - actuallyfair/vx-demo go/bls.go
  - bitcointalk.org topic 5485695
chain:
  algorithm: sha256
  of: "{server_seed|unhex}"
  first_game: 10000001
  last_game: 12279450
  anchors:
    - hash: "567a98370fb7545137ddb53687723cf0b8a1f5e93b1f76f4a1da29416930fa59"
      game: 10000000
      length: 100000000
constants:
  salt: "000000000000000000011f6e135efe67d7463dfe7bb955663ef88b1243b2deea" # Bitcoin block 831,500
  # Public, and no longer a secret. It yields the key b40c9449...20e4, announced before the era.
  signing_key: "1f0373e57723f4b862f2b9bd1279c9c6dcea73469fce6dcab9524b609c9c60f4"
digest: {algorithm: bls-hmac-sha256, key: "{signing_key|unhex}{salt}"}
bet: {wins: outcome >= target, multiplier: target, advertised_return: 0.99}
vectors:
  - server_seed: "61729963ca9d3e3292a43c310444e530c62662bd1647e8158897ea7537bed229"
    game: 10022538
    outcome: 4.04
    evidence: live
    source: andreasviner/BustaBitPyv2 validate.py
  - server_seed: "0983b27539508f34d90bf11d084e118d65bbc32798e059e53d2a95464b8bb7d6"
    game: 10000001
    outcome: 2.4
    evidence: operator
    source: bustabit/verifier src/verifier.worker.ts at f45fc0c
    note: The first game of the era.
  - server_seed: "d80862011cc416cf985c365c5dd996bbcacd3d89a67be1ddf371af1084bb52cd"
    game: 12279450
    outcome: 3.51
    evidence: operator
    source: bustabit/verifier src/verifier.worker.ts at f45fc0c
    note: The last game of the era.
