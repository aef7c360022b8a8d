# yaml-language-server: $schema=../schema.json
title: BC.Game limbo
description: The result depends on the house edge, which the site has changed. Edges of 1, 2 and 4 percent are known.
extends: bcgame/_generator
evidence: operator
params:
  house_edge_percent: {type: number, minimum: 0, maximum: 99, default: 1, role: edge, unit: percent, known: [2, 4], description: The "he" in the link to the site's calculator.}
constants:
  known_edges: [1, 2, 4]
outcome: max(100, floor((100 - house_edge_percent) / (1 - fraction(52)))) / 100
result: {kind: crash}
# Each side stands for a cent's range of uncut values, or for anything lower if it is 1.
doubt:
  reason: it fits another house edge that the site has used; try -p house_edge_percent=1, 2 and 4
  when: >-
    claim >= 1 and sum([other != house_edge_percent
    and (claim == 1 or claim * (100 - house_edge_percent) < (outcome + 0.01) * (100 - other))
    and (outcome == 1 or outcome * (100 - other) < (claim + 0.01) * (100 - house_edge_percent))
    for other in known_edges]) > 0
vectors:
  - server_seed: 8f49ea72b0e3d1bec5904429929ad43a02a735f78ba27bbb3c370f8a3d75ba09
    commitment: 13635f939efef858adc0c715594e202790a75cf166f86e0a2ceb657f4cff7a69
    client_seed: clientc79359f165
    nonce: 0
    params: {house_edge_percent: 1}
    outcome: 2.67
    evidence: operator
    source: game-verify/public limbo.html (calculator run offline on made-up seeds)
  - server_seed: 53d774e73f1bc3334d90c30d56a351b2ca946e21877516536b944812c3d1aa81
    commitment: e1dc37026f23da875846c924db5c86794668b6a7d3fde4152d5a1593cc814fb8
    client_seed: clienta0d7614fa7
    nonce: 28
    params: {house_edge_percent: 2}
    outcome: 1.33
    evidence: operator
    source: game-verify/public limbo.html (calculator run offline on made-up seeds)
  - server_seed: 05cb1350ef783d8d522820d26e2210370edd5d3fcec6d25eb1bc67b3003ec431
    commitment: deb720692080947d067b49db247b520b908862d991bcde4a304a5abdb5908f43
    client_seed: client96ecb7c1ba
    nonce: 63
    params: {house_edge_percent: 4}
    outcome: 2.5
    evidence: operator
    source: game-verify/public limbo.html (calculator run offline on made-up seeds)
