# yaml-language-server: $schema=../schema.json
title: HouseBets baccarat
description: The first six cards of a shoe of eight decks, used or not. They go to player, banker, player, banker, then as third cards. The site's TD is 10D here.
extends: housebets/_cards
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
outcome: shuffle([card for copy in range(8) for card in deck], 6, start="front")
result: {kind: other}
vectors:
  - server_seed: 46704778f075bf19bed991e194ef893e215bce766c9e1813c5e6fde8bd817736
    commitment: 2b7a4d456e439cf7f2b470227abe06955d261cd807de423c8054ba9eb31da943
    client_seed: pfbacstartd129e70a595fd7b316ac71b6baed15a2
    nonce: 1
    outcome: [3C, AC, KC, 8C, 2C, 7C]
    evidence: live
    source: ProvablyFair-org/housebets-baccarat docs/ALGORITHM.md
  - server_seed: 5a1f7d2c9e4b8a3f6d0c2b5e8f1a4d7c0b3e6f9a2d5c8b1e4f7a0d3c6b9e2f5a
    client_seed: housebets
    nonce: 1
    outcome: [KC, JH, QC, 9D, 9C, JC]
    evidence: operator
    source: ProvablyFair-org/housebets-baccarat docs/ALGORITHM.md
  - server_seed: server
    client_seed: client
    nonce: 4788150
    outcome: [JD, 8D, 6D, QS, 6S, 8D]
    evidence: computed
    note: The fifth word is rejected.
