# yaml-language-server: $schema=../../../../schemes/schema.json
title: BC.Game baccarat
description: >-
  The cards go to player, banker, player, banker, then as third cards. Every hand verifies, but the
  shuffle is biased: an auditor found that Player Pair returns 77.14%, against 80.81% from a fair shoe.
extends: bcgame/_cards
era: {note: Hands of November 2026 were replayed. Those of 2021 or earlier may follow other rules.}
evidence: live
sources: [game-verify/public (the operator's calculator), ProvablyFair-org/bcgame-videopoker]
params:
  cards: {type: integer, minimum: 4, maximum: 6, default: 6, from: length, description: How many cards were dealt.}
outcome: {plugin: bcgame-baccarat}
result: {kind: other}
vectors:
  - server_seed: a61537e0c99e75dac5a301df0ef9691b49d98a2e6c3b4959e25817686f41d82a
    client_seed: pfbcbac16nov2026pair1
    nonce: 0
    params: {cards: 5}
    outcome: [KS, 6H, 4C, KC, 3S]
    evidence: live
    source: ProvablyFair-org/bcgame-videopoker results/live-sessions/baccarat-rounds.csv
  - server_seed: a61537e0c99e75dac5a301df0ef9691b49d98a2e6c3b4959e25817686f41d82a
    client_seed: pfbcbac16nov2026pair1
    nonce: 1
    params: {cards: 4}
    outcome: [KS, AD, 8C, 9C]
    evidence: live
    source: ProvablyFair-org/bcgame-videopoker results/live-sessions/baccarat-rounds.csv
  - server_seed: a61537e0c99e75dac5a301df0ef9691b49d98a2e6c3b4959e25817686f41d82a
    client_seed: pfbcbac16nov2026pair1
    nonce: 2
    params: {cards: 6}
    outcome: [KC, 10D, 10S, JS, JD, AD]
    evidence: live
    source: ProvablyFair-org/bcgame-videopoker results/live-sessions/baccarat-rounds.csv
