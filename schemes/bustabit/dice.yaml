# yaml-language-server: $schema=../schema.json
title: The "Bustabit" dice recipe (20 bits)
description: >-
  A much-copied recipe that circulates under Bustabit's name, although Bustabit itself runs crash
  (bustabit/crash). It is an alias of primedice/dice-legacy. Its prose says 21 bits a number, but
  its code reads 20, as do the sites that use it; bustabit/dice-21bit follows the prose.
extends: primedice/dice-legacy
evidence: peer
sources:
  - Stack Overflow question 44508758
  - Seuntjie900/Gambler.Bot.Core
vectors:
  - server_seed: 035b8940188140dcbbd39ddd9644978a5a208b73b435ae653cf1fde6e3445c3a
    client_seed: yguityuityuiy
    nonce: 2705
    outcome: 26.24
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/PrimeDice/PrimeDiceTests.cs
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 0
    outcome: 92.39
    evidence: computed
  - server_seed: dicesim-example-server-seed-0001
    client_seed: my-client-seed
    nonce: 8
    outcome: 11.20
    evidence: computed
    note: One number is rejected.
