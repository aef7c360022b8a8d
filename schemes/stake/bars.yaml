# yaml-language-server: $schema=../schema.json
title: Stake bars
description: The multipliers of the 30 bars.
extends: stake/_bands
evidence: operator
params:
  tiles: {type: integer, minimum: 1, maximum: 5, description: How many bars the player opens.}
constants:
  multipliers:
    easy: [
      [0.98000001, 9], [0.93000001, 3], [0.85000001, 1.5], [0.70000001, 1.2], [0.35000001, 0.6],
      [0, 0.4]]
    medium: [
      [0.99500001, 33], [0.98000001, 6], [0.95000001, 3], [0.85000001, 1.4], [0.70000001, 1.2],
      [0.35000001, 0.6], [0, 0.3]]
    hard: [
      [0.99980001, 705], [0.99800001, 75], [0.99000001, 12], [0.96000001, 6], [0.90000001, 2.4],
      [0.78000001, 1.2], [0.47000001, 0.3], [0, 0.1]]
    expert: [
      [0.99995001, 3000], [0.99980001, 1200], [0.99900001, 150], [0.99500001, 30], [0.98500001, 9],
      [0.96000001, 6], [0.90000001, 1.5], [0.50000001, 0.2], [0, 0]]
# In doubles, as on the site, where 1.4 / 5 shows as 0.27.
outcome: "[floor(band(multipliers[difficulty], fraction()) / tiles, 2) for bar in range(30)]"
result: {kind: prize}
vectors:
  - server_seed: fdf5ba1da695bc3ac930aebc9f48d492
    client_seed: decd704b830421ecbdfcc7ca209ad42d
    nonce: 2
    params: {difficulty: easy, tiles: 3}
    outcome: [
      0.13, 0.13, 1, 0.2, 0.2, 0.2, 3, 0.5, 0.13, 0.13, 0.13, 0.5, 0.13, 0.2, 0.13, 0.4, 0.5, 0.2,
      0.2, 0.2, 0.2, 0.5, 0.13, 0.2, 0.13, 0.13, 0.5, 0.4, 0.13, 0.4]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/bars.json
  - server_seed: fdf5ba1da695bc3ac930aebc9f48d492
    client_seed: decd704b830421ecbdfcc7ca209ad42d
    nonce: 5
    params: {difficulty: medium, tiles: 1}
    outcome: [
      0.6, 1.2, 1.2, 33, 0.6, 3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.6, 1.2, 0.3, 1.2, 0.6, 0.6, 0.3,
      0.3, 1.4, 0.3, 0.6, 0.6, 1.4, 0.3, 0.3, 0.3, 0.6, 0.6]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/bars.json
