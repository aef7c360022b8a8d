# yaml-language-server: $schema=../schema.json
title: The "Bustabit" dice recipe (21 bits)
other_names: [Dice]
description: >-
  The prose of the recipe in bustabit/dice, read literally. No site is known to use it, and
  Bustabit itself runs crash (bustabit/crash). There is no roll if all 24 numbers are rejected.
evidence: documented
sources: [Stack Overflow question 44508758]
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}-{nonce}"
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
nonce: {first: 0}
outcome: bits(21, below=10**6) % 10000 / 100
result: {kind: die, minimum: 0, maximum: 99.99, step: 0.01}
vectors:
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    outcome: 84.79
    evidence: computed
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 3
    outcome: 92.48
    evidence: computed
    note: Three numbers are rejected.
