# yaml-language-server: $schema=../schema.json
title: Duel beef
description: The deadly tiles, 0 to 19. The player walks from tile 0.
extends: duel/_seed-pair
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
params:
  difficulty: {enum: [easy, medium, hard, expert], description: The site's API numbers these 1 to 4.}
constants:
  deadly: {easy: 1, medium: 3, hard: 5, expert: 10}
outcome: sorted(shuffle(range(20), deadly[difficulty], start="back"))
result: {kind: board}
compare: unordered
board: {tiles: range(20), columns: 10}
bet:
  params:
    steps: {type: integer, role: steps, minimum: 1, maximum: 19, description: "How many tiles the player stepped on, a fatal one included."}
    edge: {type: number, minimum: 0, maximum: 0.1, default: 0.008, assumed: varies-with-stake, role: edge, unit: fraction, known: [0, 0.02], description: The house edge as a fraction. It grows with the stake.}
  requires: ["steps <= 20 - deadly[difficulty]"]
  wins: min(outcome) >= steps
  multiplier: (1 - edge) * comb(20, steps) / comb(20 - deadly[difficulty], steps)
vectors:
  - server_seed: fcf0584ae26b61deecc138adfc788ef039d69814c172a7d71667b5c9cdc661fb
    commitment: b86763e0dc0f362d83e9bf1e6466f9be05434a502b7ea5fd1f96c2873b2bbcfe
    client_seed: 8AgNlaGR1fxeiy93
    nonce: 0
    params: {difficulty: easy}
    outcome: [5]
    evidence: live
    source: ProvablyFair-org/duel-beef docs/ALGORITHM.md
  - server_seed: fa0d2372508ea04cb2ca8c321085432e47f57e1a8d7e52ffbf5277844627fae0
    commitment: d648f7438936f09d1ec3737ed9bd8b3ef79369f09f139724140da41af0f11b2f
    client_seed: QW1UGwpr3IxbGxgO
    nonce: 0
    params: {difficulty: medium}
    outcome: [11, 15, 16]
    evidence: live
    source: ProvablyFair-org/duel-beef docs/ALGORITHM.md
  - server_seed: 0347bfcda37123edea059f239f019628c6283209bdcf559d00338dc894d2b059
    commitment: 36df4d00a5d056b9423e79e337b9c2f249d2c4dcefebf3e3062d9845eb37db6c
    client_seed: pfauditmo2180iw
    nonce: 2
    params: {difficulty: hard}
    outcome: [3, 5, 10, 18, 19]
    evidence: live
    source: ProvablyFair-org/duel-beef docs/ALGORITHM.md
