# yaml-language-server: $schema=../schema.json
title: DiceSim dice (HMAC-SHA256)
other_names: [Dice]
description: The site's other digest. Its own example is for HMAC-SHA512, so the vectors here are computed.
extends: dicesim/dice-sha512
evidence: operator
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
vectors:
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    outcome: 44.96
    evidence: computed
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 1
    outcome: 69.47
    evidence: computed
