# yaml-language-server: $schema=../schema.json
title: Primedice dice (original recipe)
description: >-
  The first group of five hex digits that is under a million gives the roll. Other sites, such as
  Dicexbet and CSGOWorld, publish the same recipe. The player-versus-player game is not covered.
extends: _common/dicebot
era: {note: A bot still used it in June 2025. No later change is known.}
evidence: peer
sources:
  - Primedice's text and script, as quoted in MerkeX/primediceverifier and sh4dowb/primedice-verify-py
  - Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}-{nonce}"
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
nonce: {first: 0, counter: primedice}
# If all 25 groups are rejected the site's text says 99.99, though its script would print 0.9999.
outcome: bits(20, below=10**6, otherwise=9999) % 10000 / 100
result: {kind: die, minimum: 0, maximum: 99.99, step: 0.01}
vectors:
  - server_seed: 035b8940188140dcbbd39ddd9644978a5a208b73b435ae653cf1fde6e3445c3a
    client_seed: yguityuityuiy
    nonce: 2705
    outcome: 26.24
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/PrimeDice/PrimeDiceTests.cs
  - server_seed: server
    client_seed: client
    nonce: 3
    outcome: 53.73
    evidence: computed
    note: One group is rejected.
  - server_seed: server
    client_seed: client
    nonce: 1195
    outcome: 12.80
    evidence: computed
    note: Two groups are rejected.
