# yaml-language-server: $schema=../schema.json
title: Duel keno
description: The ten numbers drawn, 1 to 40, in any order.
extends: duel/_seed-pair
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
outcome: sorted(shuffle(range(1, 41), 10, start="back"))
result: {kind: board}
compare: unordered
board: {tiles: "range(1, 41)", columns: 8}
vectors:
  - server_seed: 94eee14e882d43325f7948ef9569552f4506feeeb70a2ca35023916b4f9f0fe9
    commitment: 111880213ddf0a3a7b93cf725aeec359113c3986a902fffa0e5a33987600b77a
    client_seed: dAn1wtkuDAXxQOKP
    nonce: 0
    outcome: [1, 7, 8, 9, 11, 22, 25, 27, 29, 32]
    evidence: live
    source: ProvablyFair-org/duel-keno docs/ALGORITHM.md
  - server_seed: 6a20372a41fc09c8586db11f000a86cc9be2571c94ff967293d9deadb5d8d8c9
    client_seed: WEDPt3bHwL
    nonce: 0
    outcome: [6, 8, 9, 12, 17, 19, 24, 28, 30, 36]
    evidence: operator
    source: ProvablyFair-org/duel-keno docs/ALGORITHM.md
