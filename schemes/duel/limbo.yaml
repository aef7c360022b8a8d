# yaml-language-server: $schema=../schema.json
title: Duel limbo
description: The result has six decimals and no edge. The edge is in the win rule, so a result slightly above the target can lose.
extends: duel/_seed-pair
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
message: "{client_seed}:{nonce}"
outcome: 2**32 * 10**6 // (bits(32) + 1) / 10**6
result: {kind: crash, edge: 0}
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 0.1, default: 0.001, assumed: varies-with-stake, role: edge, unit: fraction, known: [0, 0.02], description: The house edge as a fraction. It grows with the stake.}
  requires: [target >= 1]
  wins: outcome * (1 - edge) >= target
  multiplier: target
vectors:
  - server_seed: 7a3b7d8e935810ccff93a711a217fb041231e15cc4d9d84ad83dde6982c23205
    commitment: 6da4c8020d776be303c9e727017b8023e5a6c27a58b43174a2556eaf27197eed
    client_seed: 6MAdd35Ffi5AfC7A
    nonce: 0
    outcome: 2.221402
    evidence: live
    source: ProvablyFair-org/duel-limbo docs/ALGORITHM.md
  - server_seed: 64efb41cb4c27dd415e7342bbe210cb09f79a7acbb073726aa6a650064ad6199
    commitment: e8843c885f8cf65636f3fcb13bcb5e8462d8ddec458782932e239d86b1e26ae4
    client_seed: paYStrspwMufQlJW
    nonce: 5
    outcome: 1.010017
    evidence: live
    source: ProvablyFair-org/duel-limbo docs/ALGORITHM.md
