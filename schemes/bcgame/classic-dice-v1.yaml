# yaml-language-server: $schema=../schema.json
title: BC.Game classic dice (earlier calculator)
other_names: [Dice]
extends: bcgame/_generator
era: {note: bcgame/classic-dice replaced it at an unknown date.}
evidence: operator
nonce: {first: 0, counter: bcgame/classic-dice}
outcome: floor(round(fraction(), 9) * 100.01, 2)
result: {kind: die, minimum: 0, maximum: 100, step: 0.01}
vectors:
  - server_seed: 604c09f7d5678a3c7e4c67fee692522b29a95ea09397e1767d1d1d647d27ba88
    commitment: 64335170fb22b72e445cb8200d6492031a7bbf65158d1347253c439cd0b80b0a
    client_seed: client99ba44154b
    nonce: 0
    outcome: 9.08
    evidence: operator
    source: game-verify/public classicdice.html (calculator run offline on made-up seeds)
  - server_seed: d4f10d6be231631fa4281b226c65a3780548ee00e447319bf792dbb5d5421cd5
    commitment: f467fd5b47886b6a50945a4c71b22990ea489ea92dee5ec1a228c3e343ece8bb
    client_seed: client1049c3d21d
    nonce: 7
    outcome: 64.85
    evidence: operator
    source: game-verify/public classicdice.html (calculator run offline on made-up seeds)
