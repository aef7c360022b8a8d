# yaml-language-server: $schema=../schema.json
title: CSGOEmpire roulette
description: >-
  All players share one seed pair for each UTC day. The client seed is the day's public seed, which
  can start with 0, and the nonce is the round number. 0 is the bonus, 1 to 7 orange, 8 to 14 black.
evidence: documented
sources: ["https://help.csgoempire.com/en/articles/8474037-how-is-roulette-fair"]
seeds: {alphabet: hex, length: 64}
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: the site does not name its hash, and SHA-256 rests on one pair in a third party's code
message: "{server_seed}-{client_seed}-{nonce}"
digest: {algorithm: sha256}
shared_seeds: true
outcome: bits(32) % 15
result: {kind: wheel, minimum: 0, maximum: 14, step: 1}
vectors:
  - server_seed: 96f3e04d221ca1b2048cc3b3b844e479f2bd9c80a870628072ee98fd1aa83cd0
    client_seed: "460670512935"
    nonce: 321
    outcome: 0
    evidence: computed
    note: The operator's sample inputs, which come without a result.
