# yaml-language-server: $schema=../schema.json
title: BC.Game crash (2022 to 2023)
description: >-
  The operator's page no longer holds this era's salt. No terminating hash is known, so links between
  rounds can be checked, but not a prior commitment.
extends: bcgame/_chain
evidence: operator
era: {from: "2022-10", to: "2023-05", note: From game 5282961 to some game after 5929890.}
chain: {algorithm: sha256, of: "{server_seed}", first_game: 5282961}
constants:
  salt: "000000000000000000030587dd9ded1fcc5d603652da58deb670319bd2e09445" # Bitcoin block 758,160
vectors:
  - server_seed: "5abe2d152ef11a76484cb87c60bcaea1ab84bafe71f39ff53b7e3536ca235ebe"
    game: 5822332
    outcome: 1.4
    evidence: operator
    source: AnywhereWithyou/BC-Game-Crash-History BC History/*.xlsx
  - server_seed: "56f4c9e5819ef3a8c2f94f1323cc8221f11cd99d8f5338767e90fd71fe4cd440"
    game: 5822863
    outcome: 7523.48
    evidence: operator
    source: AnywhereWithyou/BC-Game-Crash-History BC History/*.xlsx
    note: Comes out wrong without the rounding to 9 digits.
