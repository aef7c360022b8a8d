# yaml-language-server: $schema=../schema.json
title: Stake blackjack
description: The cards in the order drawn. Whether the first two are the player's or the dealer's is not confirmed.
extends: stake/hilo
evidence: live
vectors:
  - server_seed: abf5e01d286b951bf4ef72b87720aeed3889b467660deeec3a0b1df677282ad6
    commitment: abc88e14244679872089502840777fef301cd3dd958922face034bc704350b1d
    client_seed: oTmxwsdI
    nonce: 1
    params: {cards: 5}
    outcome: [QS, JH, 9S, 4C, KH]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.Blackjack.test.js
  - server_seed: 28ca8b5734401f5236ccb305e4526d07
    client_seed: b42fa130a68dfe8133fa268d5fb34cbe
    nonce: 0
    params: {cards: 52}
    outcome: [
      4H, QH, 4C, 2C, QS, 5H, 9H, 10H, 2C, 2D, 8C, 3C, 8C, KC, JS, 6D, 8H, KC, 4D, AS, 6C, KH, AH,
      QH, 6H, 8C, 9S, QD, 9S, 4C, 4C, JC, 8S, 5C, 2D, 6C, KS, 5S, JD, QC, JS, QS, JC, 2C, JH, 5H,
      QH, 4C, 4C, 7C, 9C, 2S]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/blackjack.json
  - server_seed: abf5e01d286b951bf4ef72b87720aeed3889b467660deeec3a0b1df677282ad6
    commitment: abc88e14244679872089502840777fef301cd3dd958922face034bc704350b1d
    client_seed: oTmxwsdI
    nonce: 2
    params: {cards: 6}
    outcome: [8C, 4H, 6S, KS, 7D, 2D]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.Blackjack.test.js
