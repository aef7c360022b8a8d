# yaml-language-server: $schema=../schema.json
title: YOLOdice dice
description: >-
  The roll is a whole number from 0 to 999999. The site's "lo" on t is under t, and its "hi" on t
  is over 999999 - t.
evidence: documented
sources: [ethan-nx/yolodice-validator (the operator's), RGBKey/yolodice-verifier]
# The commitment is of the seed's text, although the key is its bytes.
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}.{nonce}"
digest: {algorithm: hmac-sha512, key: "{server_seed|unhex}"}
nonce: {first: 1}
# The last three hex digits, if all 25 groups are rejected, are a third party's rule.
outcome: bits(20, below=10**6, otherwise=bits(12, at=500))
result: {kind: die, minimum: 0, maximum: 999999, step: 1}
bet:
  requires: [target > 0 and target < 999999, target == floor(target)]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: 990000 / (999999 - target if condition == "over" else target)
  payout: floor(stake * multiplier, 8)
  doubt:
    reason: the site rounds down to whole satoshi in doubles, which can lose one
    when: due - paid <= (1 if stake == floor(stake) and paid == floor(paid) else unit)
  advertised_return: 0.99
vectors:
  - server_seed: abcdef
    client_seed: client
    nonce: 1
    outcome: 211341
    evidence: computed
