# yaml-language-server: $schema=../schema.json
title: FreeBitco.in roll
other_names: [Dice]
description: >-
  Each roll has a new server seed, and a nonce as well. The roll, and so the target, is a whole
  number from 0 to 10000; the two ends are half as likely as the rest.
evidence: peer
sources: ["monk-afk/freebitco.in_roll-calculator, which quotes the operator", Seuntjie900/DiceBot]
constants: {top: 10000, step: 1, scale: 10000}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{nonce}:{server_seed}:{nonce}"
digest: {algorithm: hmac-sha512, key: "{nonce}:{client_seed}:{nonce}"}
outcome: round(bits(32) / 429496.7295)
result: {kind: die, minimum: 0, maximum: 10000, step: 1}
doubt:
  reason: it is the right roll divided by 100, as bots show it; this scheme takes rolls and targets as whole numbers
  when: claim * 100 == outcome
# The rule of _common/dicebot, with another edge.
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 1, default: 0.05, assumed: fixed, role: edge, unit: fraction, description: The house edge as a fraction.}
  requires: [target > 0 and target < top, target == floor(target)]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: (1 - edge) * scale / (top - target if condition == "over" else target)
  # Rounding may add a step to the chance, and cut 0.01 off the multiplier and a unit off the amount.
  doubt:
    reason: how the site rounds chances, multipliers and payouts is not known
    when: paid + unit > stake * ((1 - edge) * scale / (step + (top - target if condition == "over" else target)) - 0.01)
vectors:
  - server_seed: monk
    commitment: 9b550d15e298bd082ff0378694e05688e79f6a710a600ec00b834e8b15d6f6e4
    client_seed: knom
    nonce: 123456
    outcome: 8009
    evidence: peer
    source: monk-afk/freebitco.in_roll-calculator README.md
  - server_seed: 30d1631c26f495fdf9044df0776ec4b051af2cfecbd7bf02334ffa27173c5123
    commitment: 902beff3bef3a8ce6bfb1a9c41f9e4d0a36172a27e105a5ee9a08528749d26eb
    client_seed: thisismyclientseed
    nonce: 630
    outcome: 4801
    evidence: peer
    source: README of the GitHub project "fbtcpfm" (owner not identified)
