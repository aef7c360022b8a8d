# yaml-language-server: $schema=../schema.json
title: Duel castle roulette
other_names: [Roulette]
description: The position, 0 to 47. A bet is on one tier of positions, named by its multiplier.
extends: duel/_beacon
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
constants:
  # Rows of [first position, multiplier].
  tiers: [[0, 48], [1, 24], [3, 16], [6, 8], [12, 4], [24, 2]]
outcome: bits(32) % 48
result: {kind: wheel, minimum: 0, maximum: 47, step: 1}
bet:
  params:
    target: {type: integer, enum: [2, 4, 8, 16, 24, 48], description: The multiplier of the tier bet on.}
    edge: {type: number, minimum: 0, maximum: 0.1, default: 0, assumed: varies-with-stake, role: edge, unit: fraction, known: [0, 0.02], description: The house edge as a fraction. It grows with the stake.}
  requires: ["target in [tier[1] for tier in tiers]"]
  wins: band(tiers, outcome) == target
  multiplier: target * (1 - edge)
vectors:
  - server_seed: adace83dfe4957273152c5c52aea5e4fc112dabef87ff4baa350ca652420eb26
    commitment: ae7a5f98e2f4785022a58890db980cb71bb9f0c1bd02a44a1d69699ad18baaaa
    params:
      drand_signature: 8d59f6f2c17c6c3a77f65dfc4b5530bb607c8891d21a90cdff2628d69a461ca692b6ad3c041e1c7a8a9d87005cd6621d
    outcome: 27
    evidence: live
    source: ProvablyFair-org/duel-castle-roulette docs/ALGORITHM.md
  - server_seed: 528555039caf67c0219c9537cf6626c63cb0bfa384b72571410e522773270eb5
    params:
      drand_signature: efbbbff2c17c6c3a77f65dfc4b5530bb607c8891d21a90cdff2628d69a461ca692b6ad3c041e1c7a8a9d87005cd6621d
    outcome: 23
    evidence: operator
    source: ProvablyFair-org/duel-castle-roulette evidence/verify-tab/duel-verify-tab-castle-roulette-2026-09-26.js (run offline; leading byte-order mark)
  - server_seed: 1726a013573289c021223f32114ee754012c96d8bae142084bd2f7217af77498
    commitment: 32069b261d26e46206fcb91afa8419e3cac86be5bf7c372baf2b18aa27b183c9
    params:
      drand_signature: b165350aebd5f05641d042ce59f296f0a256f24a8552cb89a7f480ab1f09418f8a721ac54590c0e6258c2d6e9c6f2199
    outcome: 39
    evidence: live
    source: ProvablyFair-org/duel-castle-roulette docs/ALGORITHM.md
