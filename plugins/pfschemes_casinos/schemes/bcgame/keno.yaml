# yaml-language-server: $schema=../../../../schemes/schema.json
title: BC.Game keno
description: The ten numbers, 1 to 40, in the order drawn.
extends: bcgame/_generator
evidence: operator
constants:
  balls: [
    1, 30, 11, 40, 2, 29, 12, 39, 3, 28, 13, 38, 4, 27, 14, 37, 5, 26, 15, 36,
    6, 25, 16, 35, 7, 24, 17, 34, 8, 23, 18, 33, 9, 22, 19, 32, 10, 21, 20, 31]
outcome: {plugin: bcgame-keno}
result: {kind: board}
board: {tiles: "range(1, 41)", columns: 8}
doubt:
  reason: these are the right numbers, but not in the order drawn, which is how the site gives them
  when: len(claim) == len(outcome) and sum([number in claim for number in outcome]) == len(outcome)
vectors:
  - server_seed: 33a7da7be9839afaf561501b3c86a020f65ced8443e18a54b7b581ae0259a981
    commitment: 769494b5dd8601c560dfe7a6f936085a230cf300c40b963efb8b529f1f847b27
    client_seed: client59fd97f20e
    nonce: 0
    outcome: [5, 39, 23, 27, 8, 38, 36, 1, 30, 12]
    evidence: operator
    source: game-verify/public keno_single.html (calculator run offline on made-up seeds)
  - server_seed: 3cc6546f7d007360b266c6e00ac23a627420303e6f41bfa4903cc716a434c344
    commitment: e9614b247598d2f42bfd732edc5b1789113717c3374e812439dd92a58f96abbf
    client_seed: clientfae3655408
    nonce: 7
    outcome: [16, 24, 20, 34, 25, 28, 4, 26, 39, 7]
    evidence: operator
    source: game-verify/public keno_single.html (calculator run offline on made-up seeds)
