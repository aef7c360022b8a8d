# yaml-language-server: $schema=../schema.json
title: HouseBets mines
description: The mines' tiles, counted from 0 row by row, in the order drawn.
extends: housebets/_generator
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
params:
  tiles: {type: integer, enum: [25, 36, 49, 64], default: 25}
  mines: {type: integer, minimum: 1, maximum: 63, from: length}
requires: [mines < tiles]
outcome: draw(range(tiles), mines)
result: {kind: board}
board: {tiles: range(tiles)}
doubt:
  reason: these are the right numbers, but not in the order drawn, which is how the site gives them
  when: len(claim) == len(outcome) and sum([number in claim for number in outcome]) == len(outcome)
bet:
  params:
    picks: {type: array, role: steps, items: integer, minimum: 0, maximum: 63, description: "The tiles opened, a fatal one included."}
  requires:
    - len(picks) >= 1 and sum([tile in picks for tile in range(tiles)]) == len(picks)
  wins: sum([tile in outcome for tile in picks]) == 0
  multiplier: 0.99 * comb(tiles, len(picks)) / comb(tiles - mines, len(picks))
  payout: floor(stake * multiplier, 8)
  advertised_return: 0.99
vectors:
  - server_seed: f7992ebda863e093934521e71b908ce6faf6446a8207479afa634084a0c84be5
    commitment: ddc689eb3d11a1b8e91024cab42585d9020a3dc40d0fe92fb453d217b6b72ed1
    client_seed: pfminesstartf44263ebb003eae7ec4131c20b0413ba
    nonce: 1
    params: {mines: 22, tiles: 49}
    outcome: [4, 33, 23, 6, 5, 12, 29, 41, 34, 45, 15, 31, 9, 14, 11, 39, 8, 3, 46, 26, 1, 0]
    evidence: live
    source: ProvablyFair-org/housebets-mines docs/ALGORITHM.md
  - server_seed: housebets-demo-server-seed-0001
    client_seed: demo-client
    nonce: 1
    params: {mines: 3, tiles: 25}
    outcome: [17, 4, 9]
    evidence: operator
    source: ProvablyFair-org/housebets-mines docs/ALGORITHM.md
