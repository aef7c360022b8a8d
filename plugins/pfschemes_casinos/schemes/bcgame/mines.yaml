# yaml-language-server: $schema=../../../../schemes/schema.json
title: BC.Game mines
description: The mines' tiles, 1 to 25 row by row, in the order drawn.
extends: bcgame/_generator
evidence: operator
params:
  mines: {type: integer, minimum: 1, maximum: 24, from: length}
constants:
  tiles: [7, 2, 19, 25, 1, 13, 5, 24, 14, 6, 15, 9, 22, 16, 3, 17, 18, 20, 8, 21, 4, 12, 10, 23, 11]
outcome: {plugin: bcgame-mines}
result: {kind: board}
board: {tiles: "range(1, 26)"}
doubt:
  reason: these are the right numbers, but not in the order drawn, which is how the site gives them
  when: len(claim) == len(outcome) and sum([number in claim for number in outcome]) == len(outcome)
vectors:
  - server_seed: d15f0d643316a171d691f3ec12b3b0b65091b339bcea43f94a21968638870feb
    commitment: 0e83db73c66bed0debc753cfb9d057a7d2b275917d8fac5d801bf696bd1994dc
    client_seed: clientbd1ee6df9e
    nonce: 0
    params: {mines: 1}
    outcome: [4]
    evidence: operator
    source: game-verify/public mines.html (calculator run offline on made-up seeds)
  - server_seed: 3ab06c36571e74e3abdcffa3003182816a7e2846cfdeb85b596b1116302066ba
    commitment: bf9252917ca92a99d6e397ba0b35e7b215daef3ffc8df51a9d4a62c4c18a036f
    client_seed: 00ff0000ff000000ff
    nonce: 1921
    params: {mines: 10}
    outcome: [24, 16, 25, 20, 10, 3, 4, 11, 21, 6]
    evidence: peer
    source: nucleare/GameResultsGenerator BCGame/Mines/BCGamesMinesvsStakeMines.md
  - server_seed: a6b0fb7ed5f483d9e3b99fea91a250501a6df4e4c5c3f69321fc63993c8657b0
    commitment: 5ac5b24d900083e154fa935eca13bb09fa6ca569ad4c046144d536eda19d43bb
    client_seed: clientd7d1cd3165
    nonce: 7
    params: {mines: 3}
    outcome: [11, 5, 2]
    evidence: operator
    source: game-verify/public mines.html (calculator run offline on made-up seeds)
