# yaml-language-server: $schema=../schema.json
title: Stake dice
description: What a roll equal to the target pays is not confirmed, so nothing is held to be due for it.
other_names: [Classic Dice]
extends: stake/_generator
evidence: live
constants: {top: 100, step: 0.01, scale: 100}
# Stake's published formula leaves out the floor.
outcome: floor(fraction() * 10001) / 100
result: {kind: die, minimum: 0, maximum: 100, step: 0.01}
# The rule of _common/dicebot, which a scheme with another base cannot inherit.
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 1, default: 0.01, assumed: fixed, role: edge, unit: fraction, description: The house edge as a fraction.}
  requires: [target > 0 and target < top]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: (1 - edge) * scale / (top - target if condition == "over" else target)
  # Rounding may add a step to the chance, and cut 0.01 off the multiplier and a unit off the amount.
  doubt:
    reason: how the site rounds chances, multipliers and payouts is not known
    when: paid + unit > stake * ((1 - edge) * scale / (step + (top - target if condition == "over" else target)) - 0.01)
vectors:
  - server_seed: 0f6e8aba300b7f1217ee46606773cf6046b524f74505cf2124ffe181ad6b9dbf
    commitment: 97139e593bce24783a3c4be064b07a07952e08f7f6f5d16a28abfc69c8453f99
    client_seed: aR3kRBVn
    nonce: 3
    outcome: 59.67
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Dice.test.js
  - server_seed: f2ac89b608eeb01312d115bce6741b32
    client_seed: 86ff027f15c48241af7f54a726690ee7
    nonce: 0
    outcome: 28.07
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/dice.json
