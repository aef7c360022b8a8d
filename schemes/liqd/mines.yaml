# yaml-language-server: $schema=../schema.json
title: LIQD mines
description: >-
  The mines' tiles, 1 to 25, in the order drawn. For a payout give what the wallet received: a
  record's multiplier and winningAmount are cut to two places, and are not what is paid.
extends: liqd/_generator
era: {note: Replayed on bets placed on the production site between July and November 2026.}
evidence: live
params:
  mines: {type: integer, minimum: 1, maximum: 24, from: length}
outcome: shuffle(range(1, 26), mines, start="front")
result: {kind: board}
board: {tiles: "range(1, 26)"}
doubt:
  reason: these are the right numbers, but not in the order drawn, which is how the site gives them
  when: len(claim) == len(outcome) and sum([number in claim for number in outcome]) == len(outcome)
bet:
  params:
    picks: {type: array, role: steps, items: integer, minimum: 1, maximum: 25, description: "The tiles opened, a fatal one included."}
  requires:
    - len(picks) >= 1 and sum([tile in picks for tile in range(1, 26)]) == len(picks)
  wins: sum([tile in outcome for tile in picks]) == 0
  multiplier: floor(0.99 * comb(25, len(picks)) / comb(25 - mines, len(picks)), 8)
  payout: floor(stake * multiplier, 8)
  doubt:
    reason: it is the amount cut to the cent, as in a record's winningAmount, which is not what the wallet receives
    when: paid == floor(due, 2)
  advertised_return: 0.99
vectors:
  - server_seed: c5777675456c54fb9096287dfb1cd804
    commitment: 4378c7dcd852995859795f0bbc5a535c98bbb7fa2c97fc141aae5292811e4119
    client_seed: audit5065faa79b0b
    nonce: 0
    params: {mines: 1}
    outcome: [24]
    evidence: live
    source: ProvablyFair-org/liqd-mines docs/ALGORITHM.md
  - server_seed: 3cf098f6c5ba08f60eb228995ec061e6
    commitment: 0f2be4ce60e2cdf3309e0de3525a1a7a1a326f120568a6f756e0c0b07658778b
    client_seed: audit12902b0c80f4
    nonce: 123
    params: {mines: 3}
    outcome: [24, 7, 21]
    evidence: live
    source: ProvablyFair-org/liqd-mines docs/ALGORITHM.md
  - server_seed: c66188d98acb72928e588e353413e929
    commitment: 8b6cf0887521631e00ce27b8290712427f7cf2cdc2bdf9094569b424e384e4b1
    client_seed: audit1f90826fce1e
    nonce: 139
    params: {mines: 12}
    outcome: [1, 7, 13, 6, 8, 17, 12, 3, 16, 15, 19, 4]
    evidence: live
    source: ProvablyFair-org/liqd-mines docs/ALGORITHM.md
