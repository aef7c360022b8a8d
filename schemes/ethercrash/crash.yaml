# yaml-language-server: $schema=../schema.json
title: Ethercrash
description: >-
  An instant bust is 0, and 1.00 is a different result. The published terminating hash could not be
  read, so the anchor is derived from game 6,628,325 and is not the operator's commitment.
extends: bustabit/_chain-v1
evidence: live
era: {from: "2018-09", note: One chain covers at least the games up to 6628325.}
sources:
  - Jay-ArBrouillard/jay-bit-hash
  - azvast/ethercrash-script-simulator
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "b502c988f288ce9832bf47ca3cb8ad2ab9e43537f2789afd4f0bb4914fe0834f"
      game: 0
      derived: true
constants:
  # Ethereum block 6,217,364. The 0x is part of the text.
  salt: "0xd8b8a187d5865a733680b4bf4d612afec9c6829285d77f438cd70695fb946801"
  instant_modulus: 101
outcome: 0 if remainder == 0 else hundredths / 100
result: {kind: crash}
vectors:
  - server_seed: "9111ce64e3baa22ed53486ba98b8d0d08fc6f0c3c5e39b9753ebbae215058337"
    game: 5948000
    outcome: 1.02
    evidence: live
    source: 5cover/ethercrash crashes/crashes.csv
  - server_seed: "222ffaa88cad6b2bbd96d6af633228c3479e7728b32573a43f8ebc98892306bc"
    game: 5953811
    outcome: 0
    evidence: live
    source: 5cover/ethercrash crashes/crashes.csv
    note: An instant bust.
