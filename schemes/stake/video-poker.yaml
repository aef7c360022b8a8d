# yaml-language-server: $schema=../schema.json
title: Stake video poker
description: The hand of five, then the five replacement cards.
extends: stake/_cards
evidence: live
outcome: draw(deck, 10)
result: {kind: deck}
vectors:
  - server_seed: ae5baafb37cfd372fcf07cc85d3b924af4ad1691dd451529b13bf8f272926525
    commitment: 3ac95843b5415eef35cbd1556879739e9e766dcf2811265c8e2ca1f45a06d4cc
    client_seed: 7pwXtJ6R
    nonce: 1
    outcome: [JD, JS, KC, JC, 2H, 10C, 8H, 9H, 9S, 5C]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.VideoPoker.test.js
  - server_seed: 51b5258b38fef00c9887b7ad6c728035
    client_seed: 6ec29c0c4180fd3f802534e6c98810ff
    nonce: 0
    outcome: [5S, AS, JS, QS, JH, 8D, 5H, JD, KS, 8H]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/videopoker.json
