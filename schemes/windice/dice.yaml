# yaml-language-server: $schema=../schema.json
title: WinDice dice
extends: _common/dicebot
evidence: peer
sources: [Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core]
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: SHA-256 of the seed is a third party's assumption, which no known pair confirms
message: "{server_seed}{client_seed}{nonce}"
digest: {algorithm: sha512}
outcome: bits(20, below=10**6) % 10000 / 100
result: {kind: die, minimum: 0, maximum: 99.99, step: 0.01}
doubt:
  reason: it is the right roll in hundredths, as the site's API gives it; divide rolls and targets by 100
  when: claim == outcome * 100
vectors:
  - server_seed: z88Lr44PbhBOYFSGRblK52fda9lWTV934eLokE9cQclXMRf43OjwuYJ5jJoP8Ps3
    client_seed: "16931020091461886569"
    nonce: 4698
    outcome: 62
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/WinDiceT/WindiceTests.cs
