# yaml-language-server: $schema=../schema.json
title: Stake dragon tower
description: The safe tiles of the nine levels, counted from 0, in one list with the first level first.
extends: stake/_generator
evidence: operator
params:
  difficulty: {enum: [easy, medium, hard, expert, master]}
constants:
  eggs: {easy: 3, medium: 2, hard: 1, expert: 1, master: 1}
  tiles: {easy: 4, medium: 3, hard: 2, expert: 3, master: 4}
outcome: "[draw(range(tiles[difficulty]), eggs[difficulty]) for level in range(9)]"
result: {kind: board}
compare: unordered
board: {tiles: "range(tiles[difficulty])", per_level: "eggs[difficulty]"}
vectors:
  - server_seed: f0344667883e7628a041d8e500e6d203
    client_seed: 2a73709723181740d73e64233275c29c
    nonce: 0
    params: {difficulty: easy}
    outcome: [1, 2, 0, 0, 1, 2, 1, 0, 2, 3, 2, 0, 0, 2, 3, 2, 1, 3, 3, 0, 1, 2, 0, 3, 1, 3, 0]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/dragontower.json
  - server_seed: f0344667883e7628a041d8e500e6d203
    client_seed: 2a73709723181740d73e64233275c29c
    nonce: 2
    params: {difficulty: hard}
    outcome: [0, 0, 0, 1, 0, 1, 0, 0, 1]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/dragontower.json
