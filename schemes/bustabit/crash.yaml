# yaml-language-server: $schema=../schema.json
title: Bustabit crash
description: >-
  The chain of the Vx era goes on, under a new salt. Its announcement counts games from 1, while
  the site's numbers, used here, are 10,000,000 higher.
extends: bustabit/_chain-v2
evidence: live
era: {from: "2025-10", note: From game 12279451.}
sources:
  - bustabit/verifier src/
  - bitcointalk.org topic 5485695
chain:
  algorithm: sha256
  of: "{server_seed|unhex}"
  first_game: 12279451
  anchors:
    - hash: "567a98370fb7545137ddb53687723cf0b8a1f5e93b1f76f4a1da29416930fa59"
      game: 10000000
      length: 100000000
constants:
  salt: "00000000000000000001e08b7fd44f95e3e950ac65650a8031a6d5e1750e34be"
bet: {wins: outcome >= target, multiplier: target, advertised_return: 0.99}
vectors:
  - server_seed: "86c808ac480d261de1d6481520cdd0064327a25c0da4f8109dd8ea7cce0662e6"
    game: 12279451
    outcome: 1.25
    evidence: operator
    source: bustabit/verifier src/verifier.worker.ts at f45fc0c
    note: The first game of the era.
  - server_seed: "df5d54b8ca42cb40ea80e8ba74b3281f7b9d49bc27fecbe104847de1e91e4929"
    game: 13303000
    outcome: 38.65
    evidence: live
    source: sabari245/bustabit-tracker src-tauri/src/lib.rs
  - server_seed: "5a787fc046e1c3c310f1f5aa6c5e4e8af84d5ef11a1425900d959c045f321891"
    game: 12628284
    outcome: 931.13
    evidence: live
    source: deduzzo/bustabit-scripts bustabit-real-data/*_10000games.json
