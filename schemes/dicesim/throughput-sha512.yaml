# yaml-language-server: $schema=../schema.json
title: DiceSim throughput mode (HMAC-SHA512)
description: >-
  Eight rolls from each digest, for long simulations. It does not line up with a bet history. The
  site does not say what the nonce does in this mode; here it is held fixed while the cursor rises.
extends: dicesim/_generator
evidence: operator
params:
  rolls: {type: integer, minimum: 1, maximum: 2000, default: 8, from: length, description: How many rolls to list.}
  first_cursor: {type: integer, minimum: 0, maximum: 1000000000000000, default: 0, role: input, description: The cursor of the first eight rolls.}
# The second half of a SHA-512 digest goes unused.
digest: {algorithm: hmac-sha512, key: "{server_seed}", bytes: 32}
cursor: {start: first_cursor}
nonce: {first: 0, part: first_cursor}
outcome: "[floor(fraction() * 10001) / 100 for roll in range(rolls)]"
result: {kind: die, minimum: 0, maximum: 100, step: 0.01}
vectors:
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    params: {rolls: 1}
    outcome: [72.52]
    evidence: operator
    source: DiceSim's own example
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    params: {rolls: 10}
    outcome: [72.52, 11.91, 65.99, 6.96, 11.90, 99.15, 39.42, 21.61, 48.11, 70.38]
    evidence: computed
    note: The last two rolls come from cursor 1.
