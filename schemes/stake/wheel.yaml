# yaml-language-server: $schema=../schema.json
title: Stake wheel
description: The multiplier. For the segment's index, use stake/wheel-segment.
extends: stake/wheel-segment
evidence: operator
params:
  risk: {enum: [low, medium, high]}
constants:
  multipliers:
    low:
      10: [1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0]
      20: [1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0, 1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0]
      30: [
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0, 1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0,
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0]
      40: [
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0, 1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0,
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0, 1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0]
      50: [
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0, 1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0,
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0, 1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0,
        1.5, 1.2, 1.2, 1.2, 0, 1.2, 1.2, 1.2, 1.2, 0]
    medium:
      10: [0, 1.9, 0, 1.5, 0, 2, 0, 1.5, 0, 3]
      20: [1.5, 0, 2, 0, 2, 0, 2, 0, 1.5, 0, 3, 0, 1.8, 0, 2, 0, 2, 0, 2, 0]
      30: [
        1.5, 0, 1.5, 0, 2, 0, 1.5, 0, 2, 0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 2, 0, 2, 0, 1.7, 0, 4, 0,
        1.5, 0, 2, 0]
      40: [
        2, 0, 3, 0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 1.5, 0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 2, 0, 2, 0, 1.6,
        0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 2, 0, 1.5, 0]
      50: [
        2, 0, 1.5, 0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 1.5, 0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 2, 0, 1.5, 0,
        2, 0, 2, 0, 1.5, 0, 3, 0, 1.5, 0, 2, 0, 1.5, 0, 1.5, 0, 5, 0, 1.5, 0, 2, 0, 1.5, 0]
    high:
      10: [0, 0, 0, 0, 0, 0, 0, 0, 0, 9.9]
      20: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 19.8]
      30: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 29.7]
      40: [
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 39.6]
      50: [
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 49.5]
steps:
  segment: randint(segments)
outcome: multipliers[risk][segments][segment]
result: {kind: prize}
bet:
  multiplier: outcome
  advertised_return: 0.99
vectors:
  - server_seed: 734db4b5d75c339f037ba64ac5ecada3
    client_seed: bb0f7423c07974b393e4f03d86c6c6d8
    nonce: 0
    params: {segments: 10, risk: low}
    outcome: 1.2
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/wheel.json
  - server_seed: 734db4b5d75c339f037ba64ac5ecada3
    client_seed: bb0f7423c07974b393e4f03d86c6c6d8
    nonce: 6
    params: {segments: 20, risk: medium}
    outcome: 0
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/wheel.json
  - server_seed: 734db4b5d75c339f037ba64ac5ecada3
    client_seed: bb0f7423c07974b393e4f03d86c6c6d8
    nonce: 13
    params: {segments: 40, risk: high}
    outcome: 0
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/wheel.json
