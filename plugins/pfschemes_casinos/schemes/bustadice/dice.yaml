# yaml-language-server: $schema=../../../../schemes/schema.json
title: bustadice
description: >-
  The server seed is the audit seed and the game seed, 64 hex digits each, joined by "_". A seed of
  any other form is not supported, and its bets are left unchecked.
era: {from: "2017", note: As published in 2017 and 2018. Whether it still applies is unknown.}
evidence: operator
sources: [bustadice/verifier (the operator's), RGBKey/bustadice-verifier]
seeds: {alphabet: printable, length: 129}
commitment: {plugin: bustadice}
# The message is the hex text of HMAC-SHA256 of the nonce, under the audit seed.
message: {plugin: bustadice, uses: [server_seed, nonce]}
digest: {algorithm: hmac-sha256, key: "{server_seed|bustadice_game_seed}|{client_seed}|{nonce}"}
nonce: {first: 1}
outcome: min(max(floor(99 / (1 - fraction(52))), 100), 10**8) / 100
result: {kind: crash, edge: 0.01}
vectors:
  - server_seed: e73bc3548830473a43431840c5bb63c7cf3e4ff15c3cf32b56ea841c602f79c2_f21c380b8b05cf3918178d5cbd96a9e273c2689b0d99b1685b2426ca7bbe0a06
    client_seed: "hospitable belligerent carriage"
    nonce: 1
    outcome: 2.07
    evidence: operator
    source: bustadice/verifier bustadice.go
    commitment: 06b9e1baf5ff5e4d1fb01d7b8d7479a7e7c58941631f0c6811b47b67793fd42c
    note: The commitment is computed.
