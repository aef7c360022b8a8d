# yaml-language-server: $schema=../schema.json
title: Stake diamond poker
extends: stake/_generator
era: {note: The game of 2019.}
evidence: live
constants:
  gems: [green, purple, yellow, red, cyan, orange, blue]
outcome: "[pick(gems) for gem in range(10)]"
result: {kind: cards}
vectors:
  - server_seed: f19428a59b46edad1f01ecdb37561fc69a6911ab395fe4ee4afce83a9f154372
    commitment: e170635e3b9282a8f46687947f559b34a1421f95f107cc4fca0f2c2e9fff0c48
    client_seed: 0IIspHiL
    nonce: 1
    outcome: [red, yellow, red, green, purple, yellow, blue, cyan, red, purple]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.DiamondPoker.test.js
  - server_seed: f19428a59b46edad1f01ecdb37561fc69a6911ab395fe4ee4afce83a9f154372
    commitment: e170635e3b9282a8f46687947f559b34a1421f95f107cc4fca0f2c2e9fff0c48
    client_seed: 0IIspHiL
    nonce: 2
    outcome: [orange, yellow, purple, red, purple, orange, yellow, blue, purple, blue]
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Cards.DiamondPoker.test.js
