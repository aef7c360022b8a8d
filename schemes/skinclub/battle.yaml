# yaml-language-server: $schema=../schema.json
title: Skin.club battle
description: Give the battle's beacon as the server seed, and all the players' seeds, joined by commas, as the client seed.
extends: skinclub/_generator
evidence: operator
commitment: none
shared_seeds: true
vectors:
  - server_seed: Tt5qAdTwoTeygDdghVlfEWtNJQkGYg5q
    client_seed: "12354,abgd"
    nonce: 9
    outcome: 5415
    evidence: operator
    source: skinclub-tech/provably-fair-validator tests/run-tests.php
  - server_seed: 11TD1na4qZZonViCx9NbqbQ1cyiVtQ51
    client_seed: "my_seed,player_2,player_3,player_4"
    nonce: 3
    outcome: 81575
    evidence: operator
    source: skinclub-tech/provably-fair-validator README.md
