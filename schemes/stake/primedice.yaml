# yaml-language-server: $schema=../schema.json
title: Stake Primedice
description: Stake's game of this name, an alias of stake/dice. The older Primedice site is primedice/dice.
extends: stake/dice
evidence: operator
vectors:
  - server_seed: f9aa75c7fb39ea34fb6bd43b99357479
    client_seed: 6bf42afdf7e5f6ca64c16736c750b24b
    nonce: 1
    outcome: 17.84
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/primedice.json
  - server_seed: f9aa75c7fb39ea34fb6bd43b99357479
    client_seed: 6bf42afdf7e5f6ca64c16736c750b24b
    nonce: 3
    outcome: 1.32
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/primedice.json
