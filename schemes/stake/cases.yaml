# yaml-language-server: $schema=../schema.json
title: Stake cases
description: The multiplier.
extends: stake/_bands
evidence: operator
constants:
  multipliers:
    easy: [
      [0.99000001, 23], [0.97000001, 10], [0.93000001, 3], [0.86000001, 2], [0.76000001, 1.09],
      [0.41000001, 0.4], [0, 0.1]]
    medium: [
      [0.99900001, 115], [0.99750001, 41], [0.99350001, 15], [0.98500001, 10], [0.97000001, 7.5],
      [0.94000001, 3.5], [0.88000001, 2], [0.75000001, 1.5], [0.57000001, 0.4], [0.30000001, 0.2],
      [0, 0]]
    hard: [
      [0.99995001, 1000], [0.99985001, 495], [0.99970001, 250], [0.99940001, 100], [0.99900001, 50],
      [0.99700001, 35], [0.99400001, 15], [0.99000001, 10], [0.97000001, 8], [0.92000001, 3],
      [0.82000001, 1.5], [0.72000001, 0.8], [0.60000001, 0.4], [0.35000001, 0.2], [0, 0]]
    expert: [
      [0.99999801, 10000], [0.99999201, 3500], [0.99998001, 1500], [0.99995001, 850],
      [0.99990001, 460], [0.99980001, 250], [0.99960001, 100], [0.99930001, 75], [0.99890001, 50],
      [0.99690001, 20], [0.99190001, 15], [0.98390001, 10], [0.96390001, 7], [0.93390001, 5],
      [0.85390001, 1.5], [0.70390001, 0.7], [0.55390001, 0.3], [0.35390001, 0.15], [0, 0]]
outcome: band(multipliers[difficulty], fraction())
result: {kind: prize}
vectors:
  - server_seed: e89f72064b8e4fbb5dd7f28da282e2a5
    client_seed: 15df5f1542e8e79ef16471326c26c471
    nonce: 0
    params: {difficulty: easy}
    outcome: 2
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/cases.json
  - server_seed: e89f72064b8e4fbb5dd7f28da282e2a5
    client_seed: 15df5f1542e8e79ef16471326c26c471
    nonce: 1
    params: {difficulty: medium}
    outcome: 0
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/cases.json
  - server_seed: e89f72064b8e4fbb5dd7f28da282e2a5
    client_seed: 15df5f1542e8e79ef16471326c26c471
    nonce: 2
    params: {difficulty: hard}
    outcome: 0.8
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/cases.json
