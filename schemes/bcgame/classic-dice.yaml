# yaml-language-server: $schema=../schema.json
title: BC.Game classic dice
other_names: [Dice]
description: The calculator's code, which its prose contradicts, cut to two places. Two real bets of 2026 agree.
extends: bcgame/_window
era: {note: It replaced bcgame/classic-dice-v1 at an unknown date.}
evidence: operator
nonce: {first: 0, counter: bcgame/classic-dice}
outcome: randint(10001) / 100
result: {kind: die, minimum: 0, maximum: 100, step: 0.01}
# The calculator leaves the roll uncut.
accept: floor(claim, 2) == outcome
vectors:
  - server_seed: 94e5fccc8b20b9260f48c8166e957d6cea1fb9370a97c968183e00511cd3c362
    commitment: b96a4752e2a7909b550170ba36eb7389aeb07ae44b394ab1ecc90cdbdd2f5fae
    client_seed: client6cded67ced
    nonce: 0
    outcome: 88.15
    evidence: operator
    source: game-verify/public classicdice_new.html (calculator run offline on made-up seeds; its figure cut to 2 decimals)
  - server_seed: 475d831150093f15c5399b01841e8be619b930fe0fc266479f19e9e259f105d7
    commitment: 77ab550e813272623224e06acbf0306ef4f5883caf36520d2caff32c0f90e7ad
    client_seed: clientb1474ec33d
    nonce: 7
    outcome: 81.01
    evidence: operator
    source: game-verify/public classicdice_new.html (calculator run offline on made-up seeds; its figure cut to 2 decimals)
