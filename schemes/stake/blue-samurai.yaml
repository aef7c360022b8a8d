# yaml-language-server: $schema=../schema.json
title: Stake blue samurai
description: The 18 symbols of a bet's first spin, down each reel from the left. Bonus and special spins are not covered.
extends: stake/_generator
evidence: operator
constants:
  # Rows of [symbol, weight in a thousand].
  symbols:
    outer: [
      [s1, 75], [s2, 75], [s3, 80], [s4, 80], [s5, 80], [s6, 80], [s7, 80], [s8, 80], [s9, 150],
      [samurai, 170], [wild, 50]]
    inner: [
      [s1, 90], [s2, 90], [s3, 70], [s4, 60], [s5, 90], [s6, 80], [s7, 80], [s8, 65], [s9, 150],
      [samurai, 120], [scatter, 40], [wild, 65]]
outcome: '[weighted(symbols["outer" if tile < 3 or tile > 14 else "inner"]) for tile in range(18)]'
result: {kind: prize}
vectors:
  - server_seed: 4bbede70d653a4854d567da6bdd5cbb8
    client_seed: 65193b8bb617054979cf9b17454374c4
    nonce: 0
    outcome: [samurai, s9, s3, samurai, s7, s9, s4, s7, s8, s5, s5, s3, s4, s3, samurai, s3, s9, s3]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/blue-samurai.json
  - server_seed: 4bbede70d653a4854d567da6bdd5cbb8
    client_seed: 65193b8bb617054979cf9b17454374c4
    nonce: 1
    outcome: [samurai, samurai, s1, s2, s5, s7, s7, s5, s5, s9, s2, s8, s5, wild, s2, samurai, s6, s6]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/blue-samurai.json
