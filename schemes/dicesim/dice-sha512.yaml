# yaml-language-server: $schema=../schema.json
title: DiceSim dice (HMAC-SHA512)
other_names: [Dice]
description: The site's default. Its payout is not published, so an edge of 1% is assumed.
extends: dicesim/_generator
evidence: operator
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
outcome: floor(fraction() * 10001) / 100
result: {kind: die, minimum: 0, maximum: 100, step: 0.01}
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 1, default: 0.01, assumed: fixed, role: edge, unit: fraction, description: The house edge as a fraction.}
  requires: [target > 0 and target < 100]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: 100 * (1 - edge) / (100 - target if condition == "over" else target)
vectors:
  - server_seed: dicesim-example-server-seed-0001
    commitment: bff65fde3f96a6989d593d9fd4e6515d3cd313b2adeaf2773f56e290d4acefe3
    client_seed: my-client-seed
    nonce: 0
    outcome: 72.52
    evidence: operator
    source: DiceSim's own example
    note: The digest starts b9a461ca. The commitment is computed.
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 1
    outcome: 30.46
    evidence: computed
