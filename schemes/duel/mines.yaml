# yaml-language-server: $schema=../schema.json
title: Duel mines
description: The mines' tiles, 0 to 24.
extends: duel/_seed-pair
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
params:
  mines: {type: integer, minimum: 1, maximum: 24, from: length}
outcome: sorted(shuffle(range(25), mines, start="back"))
result: {kind: board}
compare: unordered
board: {tiles: range(25)}
bet:
  params:
    picks: {type: array, role: steps, items: integer, minimum: 0, maximum: 24, description: "The tiles opened, a fatal one included."}
    edge: {type: number, minimum: 0, maximum: 0.1, default: 0.001, assumed: varies-with-stake, role: edge, unit: fraction, known: [0, 0.02], description: The house edge as a fraction. It grows with the stake.}
  requires:
    - len(picks) >= 1 and sum([tile in picks for tile in range(25)]) == len(picks)
  wins: sum([tile in outcome for tile in picks]) == 0
  multiplier: (1 - edge) * comb(25, len(picks)) / comb(25 - mines, len(picks))
vectors:
  - server_seed: b255e0f55d255669bbd42a777b0e6b6570027b058d1db571df57325a2269a75f
    commitment: eecc6f36cd2e55109959a19a9667bfcccf27e8a75842bd800d77ed054766ff30
    client_seed: EveJlkDtA24dfvBr
    nonce: 0
    params: {mines: 14}
    outcome: [1, 4, 5, 7, 8, 13, 14, 15, 16, 17, 19, 20, 22, 24]
    evidence: live
    source: ProvablyFair-org/duel-mines docs/ALGORITHM.md
  - server_seed: 1cdcd1d16090b08915c3bf8da241aa5db94605244449f8fd67cf92e7f21eb0f7
    commitment: f85bab9377e3e732e93d8f47b2c952f1294f1a2c7aca469ab88d90cb33728173
    client_seed: Bw2ll1YE0PQa1CGz
    nonce: 0
    params: {mines: 3}
    outcome: [8, 17, 21]
    evidence: live
    source: ProvablyFair-org/duel-mines docs/ALGORITHM.md
