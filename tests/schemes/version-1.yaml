# A file in the first format, with most of its keys. Later releases must still read it: do not edit.
version: 1
title: Sample mines
description: Three mines among 25 tiles.
game: mines
era: {from: "2024", note: A sample.}
evidence: documented
sources: [None]
params:
  mines: {type: integer, minimum: 1, maximum: 24, from: length}
  first: {type: integer, default: 0}
  risk: {enum: [low, high], default: low}
requires: [mines < tiles]
constants:
  tiles: 25
  salt: pepper
  table: {low: 0.99, high: 0.98}
defaults: {client_seed: a-client-seed, nonce: 0}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{salt}:{client_seed}:{nonce}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed}", bytes: 32}
cursor: {start: first, step: 1, per: stream}
nonce: {first: [0, 1], counter: sample, part: first}
shared_seeds: false
randint: bits(32) % n
steps:
  board: draw(range(tiles), mines)
outcome: board
compare: unordered
accept: claim == outcome
doubt: {reason: The list may be cut short., when: len(claim) < len(outcome)}
bet:
  params:
    picks: {type: array, items: integer, minimum: 0}
  requires: [len(picks) > 0]
  wins: sum([tile in outcome for tile in picks]) == 0
  multiplier: table[risk] * comb(tiles, len(picks)) / comb(tiles - mines, len(picks))
  payout: floor(stake * multiplier, 8)
  doubt: {reason: Cents are dropped., when: due - paid < 0.01}
  advertised_return: 0.99
vectors:
  - server_seed: a-server-seed
    commitment: 302e3c2b40fb3ec0dfae8b45c113344fcc65e5d58350538dfcad0c3b8c9fd65d
    nonce: 1
    params: {picks: [0, 1]}
    outcome: [17, 20, 22]
    stake: 7
    payout: 9
    evidence: computed
