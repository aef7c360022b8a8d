# yaml-language-server: $schema=../schema.json
title: DuckDice dice
description: The roll, and so the target, is a whole number from 0 to 9999. Range Dice has the same rolls.
extends: _common/dicebot
evidence: peer
sources: [duckdice.io/fairness, Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core]
constants: {top: 9999, step: 1, scale: 10000}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{server_seed}{client_seed}{nonce}"
digest: {algorithm: sha512}
# The site's prose says to divide by 10,000, but its code takes the remainder.
outcome: bits(20, below=10**6, otherwise=bits(12, at=500)) % 10000
result: {kind: die, minimum: 0, maximum: 9999, step: 1}
doubt:
  reason: it is the right roll divided by 100, as bots show it; this scheme takes rolls and targets as whole numbers
  when: claim * 100 == outcome
vectors:
  - server_seed: fcb11e45ceaeab9d9e683552eb354797e6ef21527568332a9324112c6aacc133
    client_seed: wA4mXnm7DNOEzqR13sZOx0Vd4FfwrV
    nonce: 2
    outcome: 9545
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/DuckDiceT/DuckDiceTests.cs (written there as 95.45)
