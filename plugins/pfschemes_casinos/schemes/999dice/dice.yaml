# yaml-language-server: $schema=../../../../schemes/schema.json
title: 999dice dice
description: >-
  The server seed is hex, and the client seed a whole number that fits 32 bits with its sign. A
  single bet has its own server seed and nonce 0. The roll, and so the target, is a whole number
  from 0 to 999999.
evidence: documented
sources: [Seuntjie900/DiceBot]
constants: {top: 999999, step: 1, scale: 1000000}
commitment:
  algorithm: sha256
  of: "{server_seed|unhex}"
  unconfirmed: the rule is known only from disabled lines in a third party's code
# DiceBot has written the nonce in 8 bytes since August 2019, apparently by accident.
message: "{server_seed|unhex}{client_seed|int32}{nonce|int32}"
# The message is hashed twice, and once more whenever all 21 groups of three bytes are rejected.
digest: {algorithm: repeated-sha512, key: "{cursor}", bytes: 63}
cursor: {start: 2}
nonce: {first: 0}
outcome: bits(24, below=16 * 10**6) % 10**6
result: {kind: die, minimum: 0, maximum: 999999, step: 1}
# The rule of _common/dicebot, with another edge.
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 1, default: 0.001, assumed: fixed, role: edge, unit: fraction, description: The house edge as a fraction.}
  requires: [target > 0 and target < top, target == floor(target)]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: (1 - edge) * scale / (top - target if condition == "over" else target)
  # Rounding may add a step to the chance, and cut 0.01 off the multiplier and a unit off the amount.
  doubt:
    reason: how the site rounds chances, multipliers and payouts is not known
    when: paid + unit > stake * ((1 - edge) * scale / (step + (top - target if condition == "over" else target)) - 0.01)
vectors:
  - server_seed: abcdef
    client_seed: "-7"
    nonce: 0
    outcome: 291694
    evidence: computed
