# yaml-language-server: $schema=../schema.json
title: HouseBets keno
description: The ten numbers, 0 to 39, in the order drawn. The screen adds 1 to each.
extends: housebets/_generator
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
outcome: draw(range(40), 10)
result: {kind: board}
board: {tiles: range(40), columns: 8}
doubt:
  reason: these are the right numbers, but in another order or from 1 as on the screen; this scheme has them as drawn, from 0
  when: len(claim) == 10 and 10 in [sum([number + shift in claim for number in outcome]) for shift in [0, 1]]
vectors:
  - server_seed: aa920684c812b9e4e40c002f45c9258df4d1542a9250613f19635a0a73893c39
    commitment: "0b1afa37356fd15c07681bf119fbdf484c63adb5edab8956f47c11fd2f3121ed"
    client_seed: pfkenostart4ae63dcedd7cd58fff476b2bffd0272b
    nonce: 5
    outcome: [14, 15, 34, 30, 3, 9, 39, 29, 35, 16]
    evidence: live
    source: ProvablyFair-org/housebets-keno docs/ALGORITHM.md
  - server_seed: housebets-demo-server-seed-0001
    client_seed: demo-client
    nonce: 1
    outcome: [28, 7, 15, 11, 22, 3, 8, 38, 0, 34]
    evidence: operator
    source: ProvablyFair-org/housebets-keno docs/ALGORITHM.md
