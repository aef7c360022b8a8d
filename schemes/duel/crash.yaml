# yaml-language-server: $schema=../schema.json
title: Duel crash
description: The edge is taken twice, once in the crash point and once more from the payout.
extends: duel/_beacon
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
outcome: max(100, 999 * 2**32 // (10 * (bits(32) + 1))) / 100
result: {kind: crash, edge: 0.001}
# The site's verifier leaves the result uncut.
accept: floor(claim, 2) == outcome
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 0.1, default: 0.001, assumed: varies-with-stake, role: edge, unit: fraction, known: [0, 0.02], description: The house edge as a fraction. It grows with the stake.}
  requires: [target >= 1]
  wins: outcome >= target
  multiplier: target * (1 - edge)
vectors:
  - server_seed: 3c9c71aa9ffa2691d29fd754cb0caf8ce1fa87d57804196967de81088fab1d23
    commitment: 706bb90b571c6165c96a484580efd2f834b4f3237e7cf0f2680b26b7f4e151c0
    params:
      drand_signature: b18fa6dc92304844fc4e868d708953e6b628b3f88d4381249d32264df1bfe5bc20aa0905e57fe54063010881767fd56d
    outcome: 2.81
    evidence: live
    source: ProvablyFair-org/duel-crash docs/ALGORITHM.md
  - server_seed: 3c9c71aa9ffa2691d29fd754cb0caf8ce1fa87d57804196967de81088fab1d23
    params: {drand_signature: 00000f67}
    outcome: 1
    evidence: operator
    source: ProvablyFair-org/duel-crash docs/ALGORITHM.md
  - server_seed: 950dded0843c08b883a5ab9ecdd15ca8886f8fe671dcdf55c077fbf921e6dd9a
    commitment: b2ea8da5238d1d2aa18311b89734105f34fcb8d1d52d07e686de04a76d87ea83
    params:
      drand_signature: 918678a693b86bc04d7905ffa214894efa1c4537afe46d11d6968780431899297904f95d5207b1819ff958b26ea37781
    outcome: 1.5
    evidence: live
    source: ProvablyFair-org/duel-crash docs/ALGORITHM.md
