# yaml-language-server: $schema=../schema.json
title: Stake mines
description: The mines' tiles, 0 to 24, left to right and then top to bottom.
extends: stake/_generator
evidence: live
params:
  mines: {type: integer, minimum: 1, maximum: 24, from: length}
# Stake calls this Fisher-Yates, but nothing is swapped.
outcome: sorted(draw(range(25), mines))
result: {kind: board}
compare: unordered
board: {tiles: range(25)}
doubt:
  reason: it fits if the tiles are numbered from 1, as some verifiers show them; this scheme numbers them from 0
  when: len(claim) == mines and sum([tile + 1 in claim for tile in outcome]) == mines
bet:
  params:
    picks: {type: array, role: steps, items: integer, minimum: 0, maximum: 24, description: "The tiles opened, a fatal one included."}
  requires:
    - len(picks) >= 1 and sum([tile in picks for tile in range(25)]) == len(picks)
  wins: sum([tile in outcome for tile in picks]) == 0
  multiplier: 0.99 * comb(25, len(picks)) / comb(25 - mines, len(picks))
  advertised_return: 0.99
vectors:
  - server_seed: e8c495e2af38633f6ad42e0da12c8e3de7420d5284d054e36e83fdd2f13db44d
    commitment: ec8cb86c52ac4bfeb60ce5bc2d5d7b7d91036dc543c006febf7ad46ea0636b50
    client_seed: huoauPze
    nonce: 1
    params: {mines: 24}
    outcome: [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Mines.test.js
  - server_seed: 5ff5c610e633b2a91c46d1be1f74286b
    client_seed: 854581b6f52eaa86503f1dc6433655f9
    nonce: 1
    params: {mines: 2}
    outcome: [1, 21]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/mines.json
