# yaml-language-server: $schema=../schema.json
title: Stake scarab spin
description: The centre stops of the five reels, from 0. A bet's bonus spins share its nonce. Paylines are not covered.
extends: stake/_generator
evidence: live
params:
  spin: {type: integer, minimum: 0, maximum: 1000, default: 0, role: input, description: "Which of the bet's spins, from 0."}
constants:
  stops: [30, 30, 30, 30, 41]
nonce: {first: [0, 1], counter: stake, part: spin}
outcome: "[floor(fraction(at=32 * (5 * spin + reel)) * stops[reel]) for reel in range(5)]"
result: {kind: other}
vectors:
  - server_seed: e53bf7c2493baffcf1fbc7a63673f54cb5bb7a50a9b6a8e5b0ff1fefbd27ac6e
    commitment: cd4da1cace16ad892760b38b18b72adb86dc5f007d1390d805ac452c4a9ef270
    client_seed: 3Kzi9PUo
    nonce: 1
    params: {spin: 0}
    outcome: [12, 26, 17, 16, 16]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Slots.test.js
  - server_seed: a1c0b94f9a5e5ab9c0f08f2982537bd8
    client_seed: d99174a86f29ac19c0b512e04b99461b
    nonce: 22
    params: {spin: 2}
    outcome: [0, 5, 22, 6, 4]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/scarab-spins.json
  - server_seed: accc520a414257281e9259fe5515f56e7f6882a7bfab78707158f95b444a8332
    commitment: 1a4fea0d96d381839c573dfb8020e46347405eafcbdc540d76d135d946515609
    client_seed: AUCox-Us
    nonce: 138
    params: {spin: 1}
    outcome: [26, 19, 12, 2, 17]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Slots.test.js
