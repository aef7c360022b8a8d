# yaml-language-server: $schema=../schema.json
title: BC.Game plinko
description: The ball's turns as one string of L and R. The slot is the number of R.
extends: bcgame/_generator
evidence: operator
params:
  rows: {type: integer, minimum: 1, maximum: 16, default: 16, from: length}
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
outcome: join(["R" if bits(32) > 2**31 else "L" for row in range(rows)])
result: {kind: path}
vectors:
  - server_seed: 49b1ff494b3297a9adae59893292837ef1a3bc29ab2bfeabc84c074c9a54f25a
    commitment: c9f80387c769848b5f5e9b4028d685902f05997dbd6bacabb0337a5f1f67ef0c
    client_seed: client13687ca152
    nonce: 0
    params: {rows: 16}
    outcome: LLRRLLRLRRRRLLLL
    evidence: operator
    source: game-verify/public plinko.html (calculator run offline on made-up seeds)
  - server_seed: 127e30d8f9fd0d0610602422db490b2a86b9616d4910cf4e06555a320dc7c3da
    commitment: d174c65f1b09b07b8386f207d2a87fc63c4942fedec1c86166bef44a8f84c535
    client_seed: client9fd4c38954
    nonce: 7
    params: {rows: 16}
    outcome: LLLRLRLLRLRRLLRR
    evidence: operator
    source: game-verify/public plinko.html (calculator run offline on made-up seeds)
  - server_seed: ba79fffc795d4674e39992c3842db5b5d77ed3cb7aef98a0a3b45dfd6096e814
    commitment: b0ee17d3d7bc827bb4e68de55296bc877d526fa4477df481f22bc1470868fe65
    client_seed: client81f3732039
    nonce: 28
    params: {rows: 16}
    outcome: LLLLLLLRRRRRRRLR
    evidence: operator
    source: game-verify/public plinko.html (calculator run offline on made-up seeds)
