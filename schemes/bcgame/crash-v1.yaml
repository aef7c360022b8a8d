# yaml-language-server: $schema=../schema.json
title: BC.Game crash (to June 2020)
description: >-
  There is no salt, and the game's hash is its own digest. No terminating hash is known, so links between
  rounds can be checked, but not a prior commitment.
extends: bcgame/_chain
evidence: documented
era: {to: "2020-06", note: Up to game 2561902.}
chain: {algorithm: sha256, of: "{server_seed}", last_game: 2561902}
digest: {algorithm: none}
vectors:
  - server_seed: "abababababababababababababababababababababababababababababababab"
    outcome: 3
    evidence: computed
