# yaml-language-server: $schema=../schema.json
title: Duel blackjack
description: The cards in the order drawn, which is player, dealer, player, dealer's hole card, then as needed. Cards may repeat.
extends: duel/_cards
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
params:
  cards: {type: integer, minimum: 1, maximum: 500, default: 4, from: length, description: How many cards were dealt.}
outcome: "[pick(deck) for card in range(cards)]"
result: {kind: cards}
vectors:
  - server_seed: b6f2cbcd411eedbd53587902410f17f43e962f2e374e97ccbec24088debd0556
    commitment: 94c218c91df8997d4e7b1280687e90a3573c98739bd9220cd2fdd595699ef34f
    client_seed: pf_Naa0pBEOuWmz6
    nonce: 0
    params: {cards: 8}
    outcome: [3C, 2C, 2C, KD, 3D, 2C, 6D, QC]
    evidence: live
    source: ProvablyFair-org/duel-blackjack docs/ALGORITHM.md
  - server_seed: 779a8530d053bd9a81d15c3bf2e685aafd999235e547ffb16ecefb3313848203
    commitment: 5b1a5f07fb1a96326c9072261396521111caca101316eccd574124f5f4a12320
    client_seed: pf_2oHahABmWrqZW
    nonce: 49
    params: {cards: 4}
    outcome: [KH, 4H, AH, KC]
    evidence: live
    source: ProvablyFair-org/duel-blackjack docs/ALGORITHM.md
