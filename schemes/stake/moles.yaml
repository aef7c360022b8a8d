# yaml-language-server: $schema=../schema.json
title: Stake moles
description: The moles' holes, 0 to 6, in one list with the first round first.
extends: stake/_generator
evidence: operator
params:
  moles: {type: integer, minimum: 1, maximum: 6}
outcome: "[draw(range(7), moles) for turn in range(8 if moles == 1 else 9)]"
result: {kind: board}
compare: unordered
board: {tiles: range(7), per_level: moles}
vectors:
  - server_seed: 9ad3b1a17cb0221603ce4e1b84eb54ab
    client_seed: d92549aa62e5091371536bf5ee9dfb21
    nonce: 0
    params: {moles: 1}
    outcome: [5, 0, 1, 4, 1, 2, 1, 5]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/moles.json
  - server_seed: 9ad3b1a17cb0221603ce4e1b84eb54ab
    client_seed: d92549aa62e5091371536bf5ee9dfb21
    nonce: 1
    params: {moles: 2}
    outcome: [1, 5, 0, 3, 4, 0, 0, 2, 6, 4, 3, 5, 4, 2, 1, 2, 4, 1]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/moles.json
  - server_seed: 9ad3b1a17cb0221603ce4e1b84eb54ab
    client_seed: d92549aa62e5091371536bf5ee9dfb21
    nonce: 2
    params: {moles: 3}
    outcome: [1, 2, 6, 2, 3, 5, 6, 1, 4, 3, 0, 2, 1, 6, 3, 5, 1, 0, 5, 0, 2, 4, 5, 2, 4, 3, 5]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/moles.json
