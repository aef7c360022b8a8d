# yaml-language-server: $schema=../schema.json
title: Stake hilo
description: The cards turned after the start card, which the player's browser chooses. Cards may repeat.
extends: stake/_cards
evidence: live
params:
  cards: {type: integer, minimum: 1, maximum: 1000, default: 52, from: length, description: How many cards were dealt.}
outcome: "[pick(deck) for card in range(cards)]"
result: {kind: cards}
vectors:
  - server_seed: ae5baafb37cfd372fcf07cc85d3b924af4ad1691dd451529b13bf8f272926525
    commitment: 3ac95843b5415eef35cbd1556879739e9e766dcf2811265c8e2ca1f45a06d4cc
    client_seed: 7pwXtJ6R
    nonce: 24
    params: {cards: 3}
    outcome: [6C, 6C, AD]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.Hilo.test.js
  - server_seed: 412780c6e08859f955318b5c7c75e288
    client_seed: 54560a34f054ad0c19edac66cf6b8e45
    nonce: 0
    params: {cards: 52}
    outcome: [
      8D, 6S, 5S, 5C, QC, KS, 9S, 8H, 9D, 7D, JC, 2H, 8H, KC, QD, 5S, 6H, 7H, 5D, 10D, 4H, 9S, 2D,
      10C, 4H, 5D, QC, 9D, 9H, 6S, 3H, JD, 10D, 7H, QH, JS, 7D, JD, 3H, AH, KH, 9S, 4C, 9S, 7D, 8D,
      KS, JH, KS, 2H, 5S, JD]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/hilo.json
  - server_seed: ae5baafb37cfd372fcf07cc85d3b924af4ad1691dd451529b13bf8f272926525
    commitment: 3ac95843b5415eef35cbd1556879739e9e766dcf2811265c8e2ca1f45a06d4cc
    client_seed: 7pwXtJ6R
    nonce: 25
    params: {cards: 4}
    outcome: [JS, 6C, 6C, JC]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.Hilo.test.js
