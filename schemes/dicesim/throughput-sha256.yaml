# yaml-language-server: $schema=../schema.json
title: DiceSim throughput mode (HMAC-SHA256)
description: As dicesim/throughput-sha512, with the site's other digest. The vectors are computed.
extends: dicesim/throughput-sha512
evidence: operator
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
vectors:
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    params: {rolls: 10}
    outcome: [44.96, 38.66, 37.90, 77.97, 8.23, 77.09, 31.07, 67.12, 47.15, 82.88]
    evidence: computed
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    params: {rolls: 2, first_cursor: 1}
    outcome: [47.15, 82.88]
    evidence: computed
