# yaml-language-server: $schema=../schema.json
title: Crypto.Games dice
description: Each bet has a new server seed, and there is no nonce. The scheme is weakly confirmed.
evidence: peer
sources: [Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core, mydicebot/mydicebot.github.io]
constants: {top: 99.999, step: 0.001, scale: 100}
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: SHA-256 of the seed is a third party's assumption, which no known pair confirms
message: "{server_seed}{client_seed}"
digest: {algorithm: sha512}
outcome: bits(20, below=10**6) % 100000 / 1000
result: {kind: die, minimum: 0, maximum: 99.999, step: 0.001}
doubt:
  reason: of the two public results for this site, one does not fit the scheme
# The rule of _common/dicebot, with another edge.
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 1, default: 0.008, assumed: fixed, role: edge, unit: fraction, description: The house edge as a fraction.}
  requires: [target > 0 and target < top]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: (1 - edge) * scale / (top - target if condition == "over" else target)
  # Rounding may add a step to the chance, and cut 0.01 off the multiplier and a unit off the amount.
  doubt:
    reason: how the site rounds chances, multipliers and payouts is not known
    when: paid + unit > stake * ((1 - edge) * scale / (step + (top - target if condition == "over" else target)) - 0.01)
vectors:
  - server_seed: HCJGZXS4OqQ7prp9UqrmUMQbCsT4uVx3J7licEKi
    client_seed: PXfWSKXv6nzxKCnhI8n3RcwTs7L3WF2K
    outcome: 24.895
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/CryptoGames/CryptoGamesTests.cs
