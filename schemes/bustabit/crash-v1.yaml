# yaml-language-server: $schema=../schema.json
title: Bustabit crash (2015 to 2018)
description: >-
  An instant bust is 0, and 1.00 is a different result. Game numbers restarted in 2018, so only the
  chain tells a game of this era from one of the next. The bonus pool is not covered.
extends: bustabit/_chain-v1
evidence: live
era: {from: "2015-01", to: "2018", note: Games before number 1000000 had no chain.}
sources:
  - bustabit/v1-gameserver server/lib.js
  - bitcointalk.org topic 922898
chain:
  algorithm: sha256
  of: "{server_seed}"
  first_game: 1000000
  anchors:
    - hash: "c1cfa8e28fc38999eaa888487e443bad50a65e0b710f649affa6718cfbfada4d"
      game: 999999
      length: 10000000
constants:
  salt: "000000000000000007a9a31ff7f07463d91af6b5454241d5faf282e5e0fe1b3a" # Bitcoin block 339,300
  instant_modulus: 101
outcome: 0 if remainder == 0 else hundredths / 100
result: {kind: crash}
bet: {wins: outcome >= target, multiplier: target}
vectors:
  - server_seed: "0c43f3d8ee6510e5a6cfb7918ffc3ee588741204aa2e46867ed68dde0ed68ba2"
    game: 3294988
    outcome: 15.2
    evidence: live
    source: ismailvohra/clusteringBustabitGamblingBehaviorUsingGridDB datasets/bustabit.csv
  - server_seed: "482a08d7a9ed04d9c6de7219878e8d60ce4942b89584234fc25d140d0dd4719f"
    game: 3300711
    outcome: 0
    evidence: live
    source: ismailvohra/clusteringBustabitGamblingBehaviorUsingGridDB datasets/bustabit.csv
    note: An instant bust.
  - server_seed: "f2450ddab24cc19ff9c3af319cd0a1cc7a24247a0252928d7089640e1936710a"
    game: 3296540
    outcome: 7278.23
    evidence: live
    source: ismailvohra/clusteringBustabitGamblingBehaviorUsingGridDB datasets/bustabit.csv
