# yaml-language-server: $schema=../schema.json
title: Stake darts
description: >-
  The multiplier. A third party measured the board from the site's drawing; it fits 810 of the
  calculator's cases, but which zone owns an exact boundary is unknown.
extends: stake/_generator
evidence: operator
params:
  difficulty: {enum: [easy, medium, hard, expert]}
constants:
  boards:
    easy:
      radii: [62.5, 275, 375, 450]
      bull: 8.5
      dark: 0.5
      light: 0.8
      wedges: [1.2, 1.5, 1.2, 2.7, 1.2, 1.5, 1.2, 2.7, 1.2, 1.5, 1.2, 2.7, 1.2, 1.5, 1.2, 1.5, 1.2, 2.7]
    medium:
      radii: [50, 225, 350, 400]
      bull: 16
      dark: 0.4
      light: 0.6
      wedges: [1.3, 3.1, 1.3, 6, 1.3, 3.1, 1.3, 6, 1.3, 3.1, 1.3, 6, 1.3, 3.1, 1.3, 3.1, 1.3, 6]
    hard:
      radii: [30, 200, 330, 375]
      bull: 63
      dark: 0.2
      light: 0.5
      wedges: [2.5, 3.6, 2.5, 3.6, 2.5, 8.8, 2.5, 3.6, 2.5, 3.6, 2.5, 8.8, 2.5, 3.6, 2.5, 3.6, 2.5, 8.8]
    expert:
      radii: [10, 250, 355, 375]
      bull: 500
      dark: 0.1
      light: 0.5
      wedges: [4.8, 9.6, 4.8, 4.8, 42, 4.8, 4.8, 9.6, 4.8, 4.8, 9.6, 4.8, 4.8, 42, 4.8, 4.8, 9.6, 4.8]
steps:
  # The angle comes first, although Stake's prose names the distance first.
  wedge: randint(18)
  radius: sqrt(fraction()) * 500
outcome: >-
  boards[difficulty]["bull"] if radius <= boards[difficulty]["radii"][0]
  else boards[difficulty]["dark"] if radius <= boards[difficulty]["radii"][1]
  else boards[difficulty]["light"] if radius <= boards[difficulty]["radii"][2]
  else boards[difficulty]["wedges"][wedge] if radius < boards[difficulty]["radii"][3]
  else boards[difficulty]["dark"]
result: {kind: prize}
vectors:
  - server_seed: e1865fe1e308c311d932bb00b2ff3e4b
    client_seed: 4543e84c4eb767373f78a35a6dee2787
    nonce: 0
    params: {difficulty: easy}
    outcome: 0.5
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/darts.json
  - server_seed: fad1d904fc884b817775353e8969741728d50b509cfdb0e2d854730ee21e446e
    client_seed: 2Gb-U__XyD
    nonce: 3
    params: {difficulty: medium}
    outcome: 6
    evidence: operator
    source: Kyran121/provably-fair-verifierform-stake e2e/testfiles/darts/darts-medium-testcases.json (commit 3a2f063)
  - server_seed: e1865fe1e308c311d932bb00b2ff3e4b
    client_seed: 4543e84c4eb767373f78a35a6dee2787
    nonce: 2
    params: {difficulty: hard}
    outcome: 2.5
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/darts.json
