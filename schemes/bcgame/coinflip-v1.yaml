# yaml-language-server: $schema=../schema.json
title: BC.Game coinflip (earlier calculator)
description: As bcgame/coinflip, but each flip comes from the front of its digest.
extends: bcgame/coinflip
era: {note: The in-game verifier used it in about 2023.}
evidence: operator
randint: floor(fraction() * n)
vectors:
  - server_seed: 18fbbc01bbad8823f5a2e2380574119d61d6ae8d5ae1385761ac08a53fe813e8
    client_seed: 34b3304ea17b8faed51f1a72af1bfb8f
    nonce: 6371
    params: {flips: 4}
    outcome: [1, 1, 0, 1]
    evidence: operator
    source: nucleare/GameResultsGenerator BCGame/CoinFlip/Referencedata.md (in-game verifier on a real bet)
  - server_seed: 4ffedb39f25aa794499acc9bad5867540cd55068555bcc4b0f31913d80ae501c
    commitment: 7be422d23b467448edc9d8dda56b848d3d1bde6f722db11c8e298e47d7126116
    client_seed: client0bac1cdb88
    nonce: 1
    params: {flips: 10}
    outcome: [1, 0, 0, 0, 0, 1, 0, 1, 1, 0]
    evidence: operator
    source: game-verify/public coinflip.html (calculator run offline on made-up seeds)
  - server_seed: 0264d13076134fc37cc86a9b3d635d80c025b7d0fec53aac343321248ed9ab25
    commitment: 86a2dc0310a3e4d2295d4deba49d6664969773bfa25377b3b3c3e3fed0517213
    client_seed: client88c6538767
    nonce: 8
    params: {flips: 10}
    outcome: [1, 0, 1, 0, 0, 1, 0, 1, 0, 1]
    evidence: operator
    source: game-verify/public coinflip.html (calculator run offline on made-up seeds)
