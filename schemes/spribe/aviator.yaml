# yaml-language-server: $schema=../schema.json
title: Spribe Aviator
description: >-
  Each round has a new server seed. The operator describes the digest but does not publish the last
  step, which two third parties reconstruct alike. In a round's record, seedSHA256 holds the
  SHA-512 digest, and number is not the result.
evidence: documented
sources: [side-quest-dev/aviator-verifier]
params:
  player_seeds: {type: array, items: string, default: [], role: input, description: "The first bettors' seeds, normally three, in the record's order."}
  return_percent: {type: integer, minimum: 1, maximum: 100, default: 97, role: rule, description: The return that the casino has set.}
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: that the seed is hashed as text is presumed, and no pair has been seen
message: "{server_seed}{player_seeds|join}"
digest: {algorithm: sha512}
shared_seeds: true
outcome: max(100, return_percent * 2**52 // (2**52 - bits(52))) / 100
result: {kind: crash}
vectors:
  - server_seed: server
    params: {player_seeds: [alpha, beta, gamma]}
    outcome: 1.03
    evidence: computed
