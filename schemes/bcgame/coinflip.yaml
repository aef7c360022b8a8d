# yaml-language-server: $schema=../schema.json
title: BC.Game coinflip
description: A list in which 0 is heads and 1 is tails. The site's calculator hashes the wrong message for nonce 0.
extends: bcgame/_window
era: {note: It replaced bcgame/coinflip-v1 at an unknown date after about 2023.}
evidence: operator
params:
  flips: {type: integer, minimum: 1, maximum: 1000, default: 1, from: length}
message: "{client_seed}:{nonce}:{cursor}"
cursor: {per: choice, start: 1}
nonce: {first: 0, counter: bcgame/coinflip}
outcome: "[randint(2) for flip in range(flips)]"
result: {kind: path}
vectors:
  - server_seed: e0f4bdafee4ce6c655c7a6612f70e56edbdc86ccab6a5dcf2d5eefa788147b4f
    commitment: 2ca49e92dec15b6a24af006fa5a1fa52b91d6491f61a4830860ae25e804d09a3
    client_seed: clientc656e92ea5
    nonce: 1
    params: {flips: 10}
    outcome: [1, 1, 1, 1, 0, 0, 1, 1, 1, 1]
    evidence: operator
    source: game-verify/public coinflip_new.html (calculator run offline on made-up seeds)
  - server_seed: b9a167f7b851e7d151f76acefeb205345a0cb72596b400853e7b1353f9269cf1
    commitment: de02aeaf32913244a8a22fe6e9a5c2134320cc6489bb6b00fe08cddcd7e64516
    client_seed: client2f3e742652
    nonce: 8
    params: {flips: 10}
    outcome: [0, 0, 0, 0, 0, 1, 1, 0, 0, 0]
    evidence: operator
    source: game-verify/public coinflip_new.html (calculator run offline on made-up seeds)
  - server_seed: 516d2db7b600289c2405333a90d7ca789e72b74762d5fcafaf17f419dafbe4b3
    commitment: 8acb6509fefa2d668cab2308ba8e572b86d9dcfbeec016f02d5dcb00e04a1ac1
    client_seed: client42b4bea315
    nonce: 29
    params: {flips: 10}
    outcome: [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    evidence: operator
    source: game-verify/public coinflip_new.html (calculator run offline on made-up seeds)
