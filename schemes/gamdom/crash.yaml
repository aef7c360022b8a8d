# yaml-language-server: $schema=../schema.json
title: Gamdom crash
description: >-
  ProvablyFair.org's audit found that the return falls from 98% at a target of 2 towards 97.02%,
  that the salt was public before the chain was made, and that between games 12,080,359 and
  12,126,744 the game moved to a chain with no published commitment.
extends: bustabit/_chain-v1
evidence: live
era: {note: Confirmed in October 2026.}
sources:
  - ProvablyFair.org, "Gamdom Crash RTP evidence pack", version 1.0, November 2026 (CC BY 4.0)
  - ProvablyFair-org/Gamdom-Crash verifier/sandbox-4nl2fc/math.js
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "1d75b6cfadffdfc7dea5b7ed2c463c909571430c8f08fd3d0042b66661a8e4fc"
      game: 5257547
      length: 10000000
constants:
  salt: "000000000000000007a9a31ff7f07463d91af6b5454241d5faf282e5e0fe1b3a" # Bitcoin block 339,300
  instant_modulus: 100
steps:
  hundredths: floor((2**52 - h / 50) / (2**52 - h) * 100)
bet: {wins: outcome >= target, multiplier: target, advertised_return: 0.99}
vectors:
  - server_seed: "ea1a9ca2fb1d058e714b24f4fa4e6461d9537c3ab531034f3d515f08e900498c"
    game: 12079957
    outcome: 4.23
    evidence: live
    source: ProvablyFair-org/Gamdom-Crash data/rounds-2026-10-08.csv
  - server_seed: "bce54d38d70950c25022aae6d143004dffa3d00eba7ce0eccde01fb61a256806"
    outcome: 1.31
    evidence: live
    source: ProvablyFair-org/Gamdom-Crash data/rounds-2026-10-31-live.csv
    note: From the later chain, which reaches no anchor.
