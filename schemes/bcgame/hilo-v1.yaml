# yaml-language-server: $schema=../schema.json
title: BC.Game hilo (earlier calculator)
description: As bcgame/hilo, but each card comes from the front of its digest. Only one card confirms it.
extends: bcgame/hilo
era: {note: The in-game verifier used it in about 2023.}
evidence: operator
randint: floor(fraction() * n)
vectors:
  - server_seed: 51a8f197680be916d9b01867fcc99cbacae739d5e11f7aa28e0b5570d9881484
    commitment: 8e4b9177e45cb533bb3a5e6c52187528f4679748a897628fe5423d5a313e2eda
    client_seed: 00ff0000ff000000ff
    nonce: 4
    params: {cards: 1}
    outcome: [3H]
    evidence: operator
    source: nucleare/GameResultsGenerator BCGame/Hilo/Observation.md (in-game verifier)
