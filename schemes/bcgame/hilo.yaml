# yaml-language-server: $schema=../schema.json
title: BC.Game hilo
description: The cards in the order turned, which may repeat. The site's calculator hashes the wrong message for nonce 0.
extends: bcgame/_cards
era: {note: It replaced bcgame/hilo-v1 at an unknown date after about 2023.}
evidence: operator
params:
  cards: {type: integer, minimum: 1, maximum: 1000, default: 1, from: length, description: How many cards were dealt.}
message: "{client_seed}:{nonce}:{cursor}"
cursor: {per: choice}
nonce: {first: 0, counter: bcgame/hilo}
outcome: "[pick(deck) for card in range(cards)]"
result: {kind: cards}
vectors:
  - server_seed: 469deeaa53b79ea0ceeaa358f8d792ec53faf9b6d2ab01580c2287b919618717
    commitment: 97afce5d5676c45fa22111cd4a0f32a27b87aaf69a0a2fcd1dfcd606a1606b27
    client_seed: client9407baceaa
    nonce: 1
    params: {cards: 10}
    outcome: [6D, 9H, 7H, 7H, 9S, 7C, 6S, KS, 6C, 3H]
    evidence: operator
    source: game-verify/public hilo.html (calculator run offline on made-up seeds)
  - server_seed: 7eaeeaf3d19ab63d673e2e463ef23609864b154c8f060b874558c4fc38844d12
    commitment: dab1df6ad1daab0d0a12d17f316aa04eb5a665610741c8c662fa49fc5e316395
    client_seed: clientac4640c002
    nonce: 8
    params: {cards: 10}
    outcome: [6C, 7D, 7S, 2C, 10D, 4D, QH, 4D, 6H, 3D]
    evidence: operator
    source: game-verify/public hilo.html (calculator run offline on made-up seeds)
