# yaml-language-server: $schema=../schema.json
title: HouseBets hilo
description: The cards turned after the start card. The browser picks that one, so the seeds do not prove it. Cards may repeat.
extends: housebets/_cards
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
params:
  cards: {type: integer, minimum: 1, maximum: 51, default: 1, from: length, description: How many cards were dealt.}
outcome: "[pick(deck) for card in range(cards)]"
result: {kind: cards}
vectors:
  - server_seed: 3a094df694deff9df44638eb56f960f3ae855ba39faae6c2dd0b90c6b2f0ebd4
    commitment: 5015a6f5de18a751a106fae6e0458f1828973186d37804dbabebf6a25ee83961
    client_seed: pfhilostartdd16ca2138ee5d4ba20c7b893782ed58
    nonce: 1
    params: {cards: 1}
    outcome: [7C]
    evidence: live
    source: ProvablyFair-org/housebets-hilo docs/ALGORITHM.md
  - server_seed: housebets-demo-server-seed-0001
    client_seed: demo-client
    nonce: 1
    params: {cards: 8}
    outcome: [5H, 7D, QC, 2D, 2D, 2C, 5S, 4H]
    evidence: operator
    source: ProvablyFair-org/housebets-hilo docs/ALGORITHM.md
  - server_seed: 5a1f7d2c9e4b8a3f6d0c2b5e8f1a4d7c0b3e6f9a2d5c8b1e4f7a0d3c6b9e2f5a
    client_seed: housebets
    nonce: 1
    params: {cards: 8}
    outcome: [KC, 6H, 9D, AC, 7H, 7D, 3D, KD]
    evidence: operator
    source: ProvablyFair-org/housebets-hilo docs/ALGORITHM.md
