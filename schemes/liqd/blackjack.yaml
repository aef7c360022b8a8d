# yaml-language-server: $schema=../schema.json
title: LIQD blackjack
description: >-
  The cards in the order drawn from a shoe of eight decks, which is player, dealer, player, dealer's
  hole card, then as needed. The site's HEART:1 is AH here, and its CLUB:13 is KC.
extends: liqd/_generator
era: {note: Replayed on bets placed on the test site between July and November 2026.}
evidence: live
params:
  cards: {type: integer, minimum: 1, maximum: 416, default: 4, from: length, description: How many cards were dealt.}
constants:
  deck: [
    AC, 2C, 3C, 4C, 5C, 6C, 7C, 8C, 9C, 10C, JC, QC, KC,
    AH, 2H, 3H, 4H, 5H, 6H, 7H, 8H, 9H, 10H, JH, QH, KH,
    AS, 2S, 3S, 4S, 5S, 6S, 7S, 8S, 9S, 10S, JS, QS, KS,
    AD, 2D, 3D, 4D, 5D, 6D, 7D, 8D, 9D, 10D, JD, QD, KD]
# The cursor is the place being settled. The front comes last, so every round takes 415 digests.
cursor: {per: choice, start: 415, step: -1}
outcome: shuffle([card for copy in range(8) for card in deck], cards, start="back")
result: {kind: other}
vectors:
  - server_seed: 6dca5e36b6b9dc56730e282ab3c2bae6
    commitment: 948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42
    client_seed: audita6d2fe11bb1f
    nonce: 0
    params: {cards: 5}
    outcome: [7H, 10C, 9H, JH, 5H]
    evidence: live
    source: ProvablyFair-org/liqd-blackjack docs/ALGORITHM.md
  - server_seed: 462b3034c052f3b381faf7a9df8786c2
    commitment: 9e7871e9e10b395a061d187faaab96c7d2f7516d3699b525fc956f513bfbbd73
    client_seed: audit9d3a9fbe9f01
    nonce: 19
    params: {cards: 4}
    outcome: [QD, AH, 6D, 10D]
    evidence: live
    source: ProvablyFair-org/liqd-blackjack docs/ALGORITHM.md
  - server_seed: 20c94c68c99bd6b63ebf71593745a8d5
    commitment: a5dd969e1a8cb2e87dc84f2067cb042a9501a570b840ecb5636f84ffc562574a
    client_seed: audit8cfd067445ca
    nonce: 44
    params: {cards: 11}
    outcome: [6C, 3D, 6H, 10D, 2D, 3C, 10H, KD, 9S, 3S, 7D]
    evidence: live
    source: ProvablyFair-org/liqd-blackjack docs/ALGORITHM.md
