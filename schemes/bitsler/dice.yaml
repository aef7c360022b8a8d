# yaml-language-server: $schema=../schema.json
title: Bitsler dice
description: The site had two earlier formulas, from 2016 and from August 2019. Neither has a known result to test against, so neither is covered.
extends: bitsler/_generator
era: {note: Since some time after August 2019.}
evidence: peer
constants: {top: 99.99, step: 0.01, scale: 100}
outcome: bits(20, below=10**6) % 10000 / 100
result: {kind: die, minimum: 0, maximum: 99.99, step: 0.01}
doubt:
  reason: Bitsler changed its formula at an unknown date after August 2019, and the earlier ones are not covered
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
  - server_seed: f98342c962759ec75d79fc89fb9a2c89b1bfa332f34568350ac45e42aa4c2b9e5d2c524b6015dcb729dfaa08c5881d220eb462aac9c4cf83ee1c1c26346f2e5f
    client_seed: 8U9Of8OXUFhGyYmJ
    nonce: 13
    outcome: 31.12
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/Bitsler/BitslerTests.cs
