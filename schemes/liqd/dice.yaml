# yaml-language-server: $schema=../schema.json
title: LIQD dice
description: A bet is on a band of rolls, or on all the rolls outside it.
extends: liqd/_generator
era: {note: Replayed on bets placed on the test site between July and November 2026.}
evidence: live
outcome: randint(10000) / 100
result: {kind: die, minimum: 0, maximum: 99.99, step: 0.01}
bet:
  params:
    lower: {type: number, minimum: 0, maximum: 100, description: "The band's lower end, which is inside it."}
    upper: {type: number, minimum: 0, maximum: 100, description: "The band's upper end, which is outside it."}
    inverted: {type: boolean, default: false, description: True if the rolls outside the band win.}
  requires: [lower < upper and upper - lower < 100]
  wins: (outcome < lower or outcome >= upper) if inverted else (outcome >= lower and outcome < upper)
  multiplier: round(99 / (100 - (upper - lower) if inverted else upper - lower), 8)
  payout: round(stake * multiplier, 8, ties="even")
  advertised_return: 0.99
vectors:
  - server_seed: 015307d5a3f62db476210c3797bac8b7
    commitment: 918c2a302c7219c91cf31ce3619acb0ac820b9b7760e8ea3889787bfcb5d14d8
    client_seed: auditf2456fc140ac
    nonce: 0
    outcome: 24.01
    evidence: live
    source: ProvablyFair-org/liqd-dice docs/ALGORITHM.md
  - server_seed: 015307d5a3f62db476210c3797bac8b7
    commitment: 918c2a302c7219c91cf31ce3619acb0ac820b9b7760e8ea3889787bfcb5d14d8
    client_seed: auditf2456fc140ac
    nonce: 1000
    outcome: 3.61
    evidence: operator
    source: ProvablyFair-org/liqd-dice docs/ALGORITHM.md
