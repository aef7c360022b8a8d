# yaml-language-server: $schema=../schema.json
title: Stake plinko
description: The multiplier. For the ball's path, use stake/plinko-path.
extends: stake/_generator
evidence: operator
params:
  rows: {type: integer, minimum: 8, maximum: 16}
  risk: {enum: [low, medium, high, expert]}
constants:
  multipliers:
    low:
      8: [5.6, 2.1, 1.1, 1, 0.5, 1, 1.1, 2.1, 5.6]
      9: [5.6, 2, 1.6, 1, 0.7, 0.7, 1, 1.6, 2, 5.6]
      10: [8.9, 3, 1.4, 1.1, 1, 0.5, 1, 1.1, 1.4, 3, 8.9]
      11: [8.4, 3, 1.9, 1.3, 1, 0.7, 0.7, 1, 1.3, 1.9, 3, 8.4]
      12: [10, 3, 1.6, 1.4, 1.1, 1, 0.5, 1, 1.1, 1.4, 1.6, 3, 10]
      13: [8.1, 4, 3, 1.9, 1.2, 0.9, 0.7, 0.7, 0.9, 1.2, 1.9, 3, 4, 8.1]
      14: [7.1, 4, 1.9, 1.4, 1.3, 1.1, 1, 0.5, 1, 1.1, 1.3, 1.4, 1.9, 4, 7.1]
      15: [15, 8, 3, 2, 1.5, 1.1, 1, 0.7, 0.7, 1, 1.1, 1.5, 2, 3, 8, 15]
      16: [16, 9, 2, 1.4, 1.4, 1.2, 1.1, 1, 0.5, 1, 1.1, 1.2, 1.4, 1.4, 2, 9, 16]
    medium:
      8: [13, 3, 1.3, 0.7, 0.4, 0.7, 1.3, 3, 13]
      9: [18, 4, 1.7, 0.9, 0.5, 0.5, 0.9, 1.7, 4, 18]
      10: [22, 5, 2, 1.4, 0.6, 0.4, 0.6, 1.4, 2, 5, 22]
      11: [24, 6, 3, 1.8, 0.7, 0.5, 0.5, 0.7, 1.8, 3, 6, 24]
      12: [33, 11, 4, 2, 1.1, 0.6, 0.3, 0.6, 1.1, 2, 4, 11, 33]
      13: [43, 13, 6, 3, 1.3, 0.7, 0.4, 0.4, 0.7, 1.3, 3, 6, 13, 43]
      14: [58, 15, 7, 4, 1.9, 1, 0.5, 0.2, 0.5, 1, 1.9, 4, 7, 15, 58]
      15: [88, 18, 11, 5, 3, 1.3, 0.5, 0.3, 0.3, 0.5, 1.3, 3, 5, 11, 18, 88]
      16: [110, 41, 10, 5, 3, 1.5, 1, 0.5, 0.3, 0.5, 1, 1.5, 3, 5, 10, 41, 110]
    high:
      8: [29, 4, 1.5, 0.3, 0.2, 0.3, 1.5, 4, 29]
      9: [43, 7, 2, 0.6, 0.2, 0.2, 0.6, 2, 7, 43]
      10: [76, 10, 3, 0.9, 0.3, 0.2, 0.3, 0.9, 3, 10, 76]
      11: [120, 14, 5.2, 1.4, 0.4, 0.2, 0.2, 0.4, 1.4, 5.2, 14, 120]
      12: [170, 24, 8.1, 2, 0.7, 0.2, 0.2, 0.2, 0.7, 2, 8.1, 24, 170]
      13: [260, 37, 11, 4, 1, 0.2, 0.2, 0.2, 0.2, 1, 4, 11, 37, 260]
      14: [420, 56, 18, 5, 1.9, 0.3, 0.2, 0.2, 0.2, 0.3, 1.9, 5, 18, 56, 420]
      15: [620, 83, 27, 8, 3, 0.5, 0.2, 0.2, 0.2, 0.2, 0.5, 3, 8, 27, 83, 620]
      16: [1000, 130, 26, 9, 4, 2, 0.2, 0.2, 0.2, 0.2, 0.2, 2, 4, 9, 26, 130, 1000]
    expert:
      8: [50, 4.6, 1.1, 0.1, 0.1, 0.1, 1.1, 4.6, 50]
      9: [100, 7.8, 1.5, 0.2, 0.1, 0.1, 0.2, 1.5, 7.8, 100]
      10: [201, 11, 2, 0.6, 0.1, 0.1, 0.1, 0.6, 2, 11, 201]
      11: [324, 16, 4, 1.1, 0.2, 0.1, 0.1, 0.2, 1.1, 4, 16, 324]
      12: [619, 30, 6, 1.5, 0.4, 0.1, 0.1, 0.1, 0.4, 1.5, 6, 30, 619]
      13: [1012, 52, 10, 3, 0.6, 0.1, 0.1, 0.1, 0.1, 0.6, 3, 10, 52, 1012]
      14: [2369, 80, 16, 3, 1.2, 0.2, 0.1, 0.1, 0.1, 0.2, 1.2, 3, 16, 80, 2369]
      15: [5000, 125, 23, 6, 1.8, 0.2, 0.1, 0.1, 0.1, 0.1, 0.2, 1.8, 6, 23, 125, 5000]
      16: [10000, 216, 26, 7, 2.5, 1.1, 0.1, 0.1, 0.1, 0.1, 0.1, 1.1, 2.5, 7, 26, 216, 10000]
steps:
  slot: sum([randint(2) for row in range(rows)])
outcome: multipliers[risk][rows][slot]
result: {kind: prize}
doubt:
  reason: an older copy of the table has 27 for this slot
  when: risk == "high" and outcome == 26 and claim == 27
bet:
  multiplier: outcome
vectors:
  - server_seed: 0c8f48139d81447799a5310edb9e5aac
    client_seed: "0beeaafc2e5364be411d4b7279923662"
    nonce: 0
    params: {rows: 8, risk: low}
    outcome: 1
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/plinko.json
  - server_seed: 0c8f48139d81447799a5310edb9e5aac
    client_seed: "0beeaafc2e5364be411d4b7279923662"
    nonce: 10
    params: {rows: 9, risk: medium}
    outcome: 4
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/plinko.json
  - server_seed: 0c8f48139d81447799a5310edb9e5aac
    client_seed: "0beeaafc2e5364be411d4b7279923662"
    nonce: 20
    params: {rows: 10, risk: high}
    outcome: 3
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/plinko.json
