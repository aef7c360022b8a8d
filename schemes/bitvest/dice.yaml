# yaml-language-server: $schema=../schema.json
title: Bitvest dice
description: The site's API appends a bar and the nonce to the player's seed. Give the client seed without them.
extends: _common/dicebot
evidence: peer
sources: [Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core]
constants: {top: 99.9999, step: 0.0001}
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: SHA-256 of the seed is a third party's assumption, which no known pair confirms
message: "{server_seed}"
digest: {algorithm: hmac-sha512, key: "{client_seed}|{nonce}"}
outcome: bits(20, below=10**6) / 10000
result: {kind: die, minimum: 0, maximum: 99.9999, step: 0.0001}
vectors:
  - server_seed: d11fd6b0780e97927611ed0741c7de9032a6b9a6921be75435d26f352553fe0b
    client_seed: 23d2a89515a8771c60f02e4cc6d2cf4309957dc7155cd80032731c27a
    nonce: 1
    outcome: 35.1417
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/BitvestT/BitvestTests.cs
