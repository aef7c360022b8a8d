# yaml-language-server: $schema=../schema.json
title: Stake tarot
description: The multipliers of the three cards, which are minor, major and minor.
extends: stake/_bands
evidence: operator
constants:
  multipliers:
    easy:
      minor: [[0.90000001, 2], [0.80000001, 1.5], [0.70000001, 1.1], [0.10000001, 0.4], [0, 0]]
      major: [[0.93000001, 5], [0.83000001, 4], [0.73000001, 3], [0.51000001, 2], [0, 1]]
    medium:
      minor: [[0.93000001, 4], [0.84000001, 2], [0.69000001, 0.6], [0.19000001, 0.3], [0, 0]]
      major: [[0.97000001, 10], [0.91000001, 5], [0.78000001, 3], [0.55000001, 2], [0, 1]]
    hard:
      minor: [[0.95000001, 7], [0.86000001, 2], [0.66000001, 0.55], [0.26000001, 0.15], [0, 0]]
      major: [[0.99000001, 24], [0.96000001, 8], [0.86000001, 4], [0.60000001, 2], [0, 1]]
    expert:
      minor: [[0.97000001, 10], [0.87000001, 3], [0.67000001, 0.35], [0.47000001, 0.15], [0, 0]]
      major: [[0.99500001, 50], [0.98000001, 10], [0.90000001, 5], [0.60000001, 2], [0, 1]]
outcome: '[band(multipliers[difficulty][kind], fraction()) for kind in ["minor", "major", "minor"]]'
result: {kind: prize}
vectors:
  - server_seed: 0f256f45dab125edf2c213798905c25a
    client_seed: 7a34199d71831c82045177b0fc47b8ea
    nonce: 0
    params: {difficulty: easy}
    outcome: [1.5, 1, 0.4]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/tarot.json
  - server_seed: 0f256f45dab125edf2c213798905c25a
    client_seed: 7a34199d71831c82045177b0fc47b8ea
    nonce: 2
    params: {difficulty: hard}
    outcome: [0.15, 2, 0.15]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/tarot.json
  - server_seed: 0f256f45dab125edf2c213798905c25a
    client_seed: 7a34199d71831c82045177b0fc47b8ea
    nonce: 3
    params: {difficulty: expert}
    outcome: [0.15, 1, 0]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/tarot.json
