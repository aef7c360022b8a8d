# yaml-language-server: $schema=../schema.json
title: BC.Game hash dice
description: A whole number from 0 to 99999.
extends: bcgame/_generator
evidence: operator
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
outcome: bits(20, below=10**6, otherwise=bits(12, at=500)) % 10**5
result: {kind: die, minimum: 0, maximum: 99999, step: 1}
vectors:
  - server_seed: 2e782f343e8f0a1d37bb77a91673e692c59bf8f9666a4be456d278dbd3d16a7e
    commitment: c88b2d7a1d332dc38f62a1f0e03e12b72a6280509bab25d4c7de874c59a74160
    client_seed: clientb4723ae3ee
    nonce: 0
    outcome: 8289
    evidence: operator
    source: game-verify/public hashdice.html (calculator run offline on made-up seeds)
  - server_seed: 45d827b26bc964732c0689861c8657fccb114c615805db4794e77abac08da284
    commitment: d4ae94ef1030c6b9f7d14e28f2707228f5f25ebb1b856045fcddfea811174a62
    client_seed: client045070a72c
    nonce: 7
    outcome: 23888
    evidence: operator
    source: game-verify/public hashdice.html (calculator run offline on made-up seeds)
