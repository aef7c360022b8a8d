# yaml-language-server: $schema=../schema.json
title: Wolf.bet dice
description: The server seed is the HMAC's message, although the site's text reads as if it were the key.
extends: _common/dicebot
evidence: peer
sources:
  - Wolf.bet's text, as quoted in the wiki of nucleare/DeepSearch_HashGames
  - Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: SHA-256 of the seed is a third party's assumption, which no known pair confirms
message: "{server_seed}"
digest: {algorithm: hmac-sha256, key: "{client_seed}_{nonce}"}
outcome: bits(20, below=10**6, otherwise=9999) % 10000 / 100
result: {kind: die, minimum: 0, maximum: 99.99, step: 0.01}
vectors:
  - server_seed: c56666ed3e6d69854fd2c5aa72377456b3f49253f25a8ddab8f935cacf0f3717
    client_seed: b1da34d7006ccd399a58290287a715a1
    nonce: 5173
    outcome: 87.48
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/WolfBetT/WolfbetTests.cs
