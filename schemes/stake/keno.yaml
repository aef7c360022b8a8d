# yaml-language-server: $schema=../schema.json
title: Stake keno
description: The ten numbers drawn, 1 to 40 as on the board. The site's API counts them from 0.
extends: stake/_generator
evidence: live
outcome: sorted(draw(range(1, 41), 10))
result: {kind: board}
compare: unordered
board: {tiles: "range(1, 41)", columns: 8}
doubt:
  reason: it fits if the numbers run from 0, as in the site's API; this scheme takes them from 1, as on the board
  when: len(claim) == 10 and sum([number - 1 in claim for number in outcome]) == 10
vectors:
  - server_seed: 9f7e2493d3e64681667295f3a2ffd7da0fcf1d24181bbb1ca71df589304e878d
    commitment: d6679446de4072486dbcbed19aaaa4c93c8d8fa02afe57efe17ad1b0632593cf
    client_seed: v750-_nL
    nonce: 1
    outcome: [3, 7, 14, 19, 22, 25, 29, 32, 35, 37]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Keno.test.js
  - server_seed: ae1581dc89398cb8fdb84f0a2c64e816
    client_seed: 971f4d5c49eb1111385e9309d105227f
    nonce: 0
    outcome: [1, 7, 9, 12, 14, 16, 21, 23, 30, 39]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/keno.json
