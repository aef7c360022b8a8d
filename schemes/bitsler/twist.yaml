# yaml-language-server: $schema=../schema.json
title: Bitsler twist
extends: bitsler/_generator
evidence: peer
outcome: bits(20, below=10**6) % 100
result: {kind: die, minimum: 0, maximum: 99, step: 1}
vectors:
  - server_seed: f98342c962759ec75d79fc89fb9a2c89b1bfa332f34568350ac45e42aa4c2b9e5d2c524b6015dcb729dfaa08c5881d220eb462aac9c4cf83ee1c1c26346f2e5f
    client_seed: 8U9Of8OXUFhGyYmJ
    nonce: 15
    outcome: 10
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/Bitsler/BitslerTests.cs
