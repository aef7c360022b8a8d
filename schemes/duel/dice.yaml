# yaml-language-server: $schema=../schema.json
title: Duel dice
description: The site's records give the roll and the target in hundredths, so 4234 there is 42.34 here. No bet on under has been seen.
extends: duel/_seed-pair
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
message: "{client_seed}:{nonce}"
outcome: randint(10001) / 100
result: {kind: die, minimum: 0, maximum: 100, step: 0.01}
doubt:
  reason: it is the right roll in hundredths, as the site's API gives it; divide rolls and targets by 100
  when: claim == outcome * 100
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 0.1, default: 0.001, assumed: varies-with-stake, role: edge, unit: fraction, known: [0, 0.02], description: The house edge as a fraction. It grows with the stake.}
  requires: [target > 0 and target < 100]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: (1 - edge) * 100.01 / (100 - target if condition == "over" else target)
  payout: round(stake * multiplier, 18)
vectors:
  - server_seed: 528555039caf67c0219c9537cf6626c63cb0bfa384b72571410e522773270eb5
    commitment: 91afc2eb50c2c801865a533f7b2a3177fc46bda00fcb500bd290ff73f09e1832
    client_seed: bRNvtSn0hp2uVFRe
    nonce: 0
    outcome: 42.34
    evidence: live
    source: ProvablyFair-org/duel-dice data/dice-master-6700bets.json
  - server_seed: 9089447ee52c50f7681df2e81d1c18c7511211541d816700d2d9cbf5e21e59e1
    commitment: dbd84e4f9c7c7bec84778bef7eb1b40e265d406657d02339ad4443d90e44cb75
    client_seed: TWGFOVLB7Hn0nEYz
    nonce: 30
    outcome: 46.14
    evidence: live
    source: ProvablyFair-org/duel-dice docs/ALGORITHM.md
  - server_seed: 7b3c099fb0aacfb97c1e6772389e1b3eec2a8d7d6d07488bf745b0f9b2d03714
    client_seed: 5icuhQS3ze
    nonce: 0
    outcome: 7.91
    evidence: operator
    source: ProvablyFair-org/duel-dice docs/ALGORITHM.md
