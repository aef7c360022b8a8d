# yaml-language-server: $schema=../schema.json
title: BC.Game crash (2020 to 2022)
description: >-
  The operator's page no longer holds this era's salt. No terminating hash is known, so links between
  rounds can be checked, but not a prior commitment.
extends: bcgame/_chain
evidence: live
era: {from: "2020-06", to: "2022-10", note: Games 2561903 to 5282960.}
chain: {algorithm: sha256, of: "{server_seed}", first_game: 2561903, last_game: 5282960}
constants:
  salt: "0000000000000000000e3a66df611d6935b30632f352e4934c21059696117f28" # Bitcoin block 635,380
vectors:
  - server_seed: "069b4ec258e4f16a03c9dc768a0e83297e1cb36ff051492343fe788d977f5c13"
    game: 4905164
    outcome: 1.39
    evidence: live
    source: GuyPaddock/BcGameCrashAnalyzer bc_game_data_4905002_4923003_with_gaps.csv
  - server_seed: "9783f1d3dfce677395f0e6d87e153f30ed042f4f6907db6f6f9446148a8ef569"
    game: 4906431
    outcome: 16665.54
    evidence: live
    source: GuyPaddock/BcGameCrashAnalyzer bc_game_data_4905002_4923003_with_gaps.csv
    note: Comes out wrong without the rounding to 9 digits.
