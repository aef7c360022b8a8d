# yaml-language-server: $schema=../schema.json
title: Stake diamonds
extends: stake/_generator
evidence: operator
constants:
  gems: [green, purple, yellow, red, cyan, pink, blue]
outcome: "[pick(gems) for gem in range(5)]"
result: {kind: cards}
vectors:
  - server_seed: 5f6de4c2f18ecbbfc1919851cd0770b7
    client_seed: 7dbf887dbe97259c5e48b76afa459c06
    nonce: 0
    outcome: [blue, yellow, green, pink, yellow]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/diamonds.json
  - server_seed: 5f6de4c2f18ecbbfc1919851cd0770b7
    client_seed: 7dbf887dbe97259c5e48b76afa459c06
    nonce: 5
    outcome: [red, red, pink, green, blue]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/diamonds.json
