# yaml-language-server: $schema=../../../../schemes/schema.json
title: BC.Game video poker
description: >-
  The five cards dealt, then the replacements. Every hand verifies, but the shuffle is biased: two
  neighbours in the deck share a hand 1.30 times as often as they should. An auditor found a return
  of 96.40% against an advertised 98%. The in-game text describes another method, which does not fit.
extends: bcgame/_cards
era: {from: 2021-12, note: "Hands of July 2024 and November 2026 were replayed. Earlier hands used another hash, and are not covered."}
evidence: live
sources: [game-verify/public (the operator's calculator), ProvablyFair-org/bcgame-videopoker]
params:
  cards: {type: integer, minimum: 5, maximum: 10, default: 10, from: length, description: How many cards were dealt.}
outcome: {plugin: bcgame-video-poker}
result: {kind: deck}
vectors:
  - server_seed: 0fc5c5447c5487c72a9ba12364dcb4f1e4b491f4839633c4773f8782a621d3d0
    client_seed: pfbcvp13nov2026pair1
    nonce: 0
    params: {cards: 10}
    outcome: [QH, QS, 5C, AH, 5D, 7S, QC, JH, 3H, 9S]
    evidence: live
    source: ProvablyFair-org/bcgame-videopoker results/live-sessions/video-poker-hands.csv
  - server_seed: e6d56c28a41a23668e2211d8dfd7965134eb9fd13effed8b518719a21c98eddd
    client_seed: pfbcvp13nov2026pair2
    nonce: 1
    params: {cards: 6}
    outcome: [JH, 9S, QS, 5S, KC, 6C]
    evidence: live
    source: ProvablyFair-org/bcgame-videopoker results/live-sessions/video-poker-hands.csv
