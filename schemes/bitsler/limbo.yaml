# yaml-language-server: $schema=../schema.json
title: Bitsler limbo
extends: bitsler/_generator
evidence: peer
outcome: min(max(floor(98 / (1 - fraction(52))), 100), 10**8) / 100
result: {kind: crash, edge: 0.02}
vectors:
  - server_seed: f98342c962759ec75d79fc89fb9a2c89b1bfa332f34568350ac45e42aa4c2b9e5d2c524b6015dcb729dfaa08c5881d220eb462aac9c4cf83ee1c1c26346f2e5f
    client_seed: 8U9Of8OXUFhGyYmJ
    nonce: 14
    outcome: 2.58
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/Bitsler/BitslerTests.cs
