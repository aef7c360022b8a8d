# yaml-language-server: $schema=../schema.json
title: BC.Game crash
description: >-
  One real round confirms it, at the default edge. No terminating hash is known, so links between
  rounds can be checked, but not a prior commitment.
extends: bcgame/_chain
evidence: live
era: {from: "2023-05", note: From some game after 5929890.}
params:
  house_edge:
    type: integer
    minimum: 0
    maximum: 99
    default: 1
    role: edge
    known: [2, 4]
    unit: percent
    description: In whole percent. The operator's links give it as r, in binary, so r=100 is 4.
constants:
  salt: "0000000000000000000301e2801a9a9598bfb114e574a91a887f2132f33047e6"
outcome: max(100, floor((100 - house_edge) / (1 - x))) / 100
result: {kind: crash}
vectors:
  - server_seed: "50fe7c9b26deb719b1b0db09f13f066c6b35a2ec5a87bdd5fb78635befa7866d"
    game: 9292552
    outcome: 2.1
    evidence: live
    source: a captured history record dated 2026-05-30, quoted in a public dashboard
