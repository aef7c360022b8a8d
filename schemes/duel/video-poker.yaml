# yaml-language-server: $schema=../schema.json
title: Duel video poker
description: The five cards dealt, then the replacements, which fill the unheld places from the left.
extends: duel/_cards
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
params:
  cards: {type: integer, minimum: 5, maximum: 10, default: 10, from: length, description: How many cards were dealt.}
outcome: shuffle(deck, cards, start="back")
result: {kind: deck}
vectors:
  - server_seed: 2424d436197860c90bad4022573f14eab6c9da3dcc2d50e57ad7d52357f0fdc9
    commitment: 107cca7f92491e65e438a779d79dd253a16ccfef10d5ce5d31d2bcbb3ff22f7b
    client_seed: cpc4ihmPtvpHpapv
    nonce: 0
    params: {cards: 7}
    outcome: [8H, JS, 4D, 10D, 4C, 4S, KS]
    evidence: live
    source: ProvablyFair-org/duel-video-poker docs/ALGORITHM.md
  - server_seed: dcef593aa600985411514f97945ef2dd63caeea7791a2f66e3a366aa253dc383
    client_seed: OIWrfjgI0qtip9f2
    nonce: 2
    params: {cards: 10}
    outcome: [4S, AH, 2H, 3C, 5D, QH, QD, 7D, 4D, 10S]
    evidence: operator
    source: ProvablyFair-org/duel-video-poker docs/ALGORITHM.md
