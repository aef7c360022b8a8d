# yaml-language-server: $schema=../schema.json
title: Primedice dice
description: An alias of primedice/dice-legacy, since no later recipe is known. Stake's game of this name is stake/primedice.
extends: primedice/dice-legacy
evidence: peer
vectors:
  - server_seed: 035b8940188140dcbbd39ddd9644978a5a208b73b435ae653cf1fde6e3445c3a
    client_seed: yguityuityuiy
    nonce: 2705
    outcome: 26.24
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/PrimeDice/PrimeDiceTests.cs
