# yaml-language-server: $schema=../schema.json
title: HouseBets road
description: The traps' slots, 0 to 24, in the order drawn. Lane 1 is slot 0.
extends: housebets/_generator
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
params:
  difficulty: {enum: [easy, medium, hard, daredevil]}
constants:
  traps: {easy: 1, medium: 3, hard: 5, daredevil: 10}
outcome: draw(range(25), traps[difficulty])
result: {kind: board}
board: {tiles: range(25), columns: 10}
doubt:
  reason: these are the right numbers, but not in the order drawn, which is how the site gives them
  when: len(claim) == len(outcome) and sum([number in claim for number in outcome]) == len(outcome)
bet:
  params:
    steps: {type: integer, role: steps, minimum: 1, maximum: 24, description: "How many lanes the player stepped on, a fatal one included."}
  requires: ["steps <= 25 - traps[difficulty]"]
  wins: min(outcome) >= steps
  multiplier: 0.99 * comb(25, steps) / comb(25 - traps[difficulty], steps)
  payout: floor(stake * multiplier, 8)
  advertised_return: 0.99
vectors:
  - server_seed: d47204ce3b9a3db3d6cf9261870235050ca4c3a2b8cc18d3df9d69ae9b7b7f3a
    commitment: b947a5d9e715ce68c4e357bef51e829dafc092adee65529846073b0de3da15a7
    client_seed: pfroadstartef10f9de62e53357f791a5bf3b0fcca1
    nonce: 1
    params: {difficulty: daredevil}
    outcome: [16, 22, 20, 1, 5, 13, 7, 6, 18, 21]
    evidence: live
    source: ProvablyFair-org/housebets-road docs/ALGORITHM.md
  - server_seed: 5a1f7d2c9e4b8a3f6d0c2b5e8f1a4d7c0b3e6f9a2d5c8b1e4f7a0d3c6b9e2f5a
    client_seed: housebets
    nonce: 1
    params: {difficulty: easy}
    outcome: [15]
    evidence: operator
    source: ProvablyFair-org/housebets-road docs/ALGORITHM.md
  - server_seed: housebets-demo-server-seed-0001
    client_seed: demo-client
    nonce: 1
    params: {difficulty: medium}
    outcome: [17, 4, 9]
    evidence: operator
    source: ProvablyFair-org/housebets-road docs/ALGORITHM.md
