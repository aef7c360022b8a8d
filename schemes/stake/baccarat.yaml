# yaml-language-server: $schema=../schema.json
title: Stake baccarat
description: The player's two cards, the banker's two, then any third cards.
extends: stake/hilo
evidence: live
params:
  cards: {type: integer, minimum: 4, maximum: 6, default: 6, from: length, description: How many cards were dealt.}
vectors:
  - server_seed: ae5baafb37cfd372fcf07cc85d3b924af4ad1691dd451529b13bf8f272926525
    commitment: 3ac95843b5415eef35cbd1556879739e9e766dcf2811265c8e2ca1f45a06d4cc
    client_seed: 7pwXtJ6R
    nonce: 12
    params: {cards: 4}
    outcome: [JH, 8D, 2C, 3D]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.Baccarat.test.js
  - server_seed: 3c382bcdaa7a266bb839405f8a5c0440
    client_seed: 9d1a65292e3273961d48aa30ce87d0e2
    nonce: 1
    params: {cards: 6}
    outcome: [7D, 6D, 8C, 5C, 5D, 10D]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/baccarat.json
  - server_seed: ae5baafb37cfd372fcf07cc85d3b924af4ad1691dd451529b13bf8f272926525
    commitment: 3ac95843b5415eef35cbd1556879739e9e766dcf2811265c8e2ca1f45a06d4cc
    client_seed: 7pwXtJ6R
    nonce: 13
    params: {cards: 5}
    outcome: [AH, JH, 3S, QD, 8S]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.Baccarat.test.js
