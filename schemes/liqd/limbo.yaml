# yaml-language-server: $schema=../schema.json
title: LIQD limbo
extends: liqd/_generator
era: {note: Replayed on bets placed on the test site between July and November 2026.}
evidence: live
# The first word is rejected in 2.2% of bets.
outcome: max(100, 99 * 10**8 // (randint(10**8) + 1)) / 100
result: {kind: crash, edge: 0.01}
bet:
  requires: [target >= 1]
  wins: outcome >= target
  multiplier: target
  advertised_return: 0.99
vectors:
  - server_seed: 441045a40a9fdbea912bb7c77afb1d2e
    commitment: e9fe937d57fa02b85c8a610297ea3caaba8decc6383d5c07e2e303067e822126
    client_seed: audite7134d0080bc
    nonce: 32
    outcome: 1.16
    evidence: live
    source: ProvablyFair-org/liqd-limbo docs/ALGORITHM.md
  - server_seed: 6359fcbf9f3c999f1029dd5b98627fe5
    commitment: bea90b6183eb0d7c931144e443ae350547de305a2d2b1f9a266533579759f029
    client_seed: audit3909c9a555a5
    nonce: 7
    outcome: 2.15
    evidence: live
    source: ProvablyFair-org/liqd-limbo docs/ALGORITHM.md
  - server_seed: 56481f25aad5d0b6644fbfff05d4e468
    commitment: ecf1e700cd3852d869c2e44a5794e854aff5cdf50af7783a25196528d197e653
    client_seed: audit8b0f66ee7a38
    nonce: 29
    outcome: 1
    evidence: live
    source: ProvablyFair-org/liqd-limbo docs/ALGORITHM.md
  - server_seed: 76bb5f88df9cef0c6ef84898cf7a8718
    client_seed: audit53bafd211bdd
    nonce: 0
    outcome: 7.5
    evidence: operator
    source: ProvablyFair-org/liqd-limbo docs/ALGORITHM.md
