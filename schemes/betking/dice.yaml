# yaml-language-server: $schema=../schema.json
title: BetKing dice
extends: _common/dicebot
evidence: documented
sources: [Seuntjie900/DiceBot]
constants: {top: 99.9999, step: 0.0001}
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: no source gives the site's rule, so SHA-256 of the seed was assumed
message: "{nonce}:{client_seed}:{nonce}"
digest: {algorithm: hmac-sha512, key: "{nonce}:{server_seed}:{nonce}"}
outcome: bits(20, below=10**6) / 10000
result: {kind: die, minimum: 0, maximum: 99.9999, step: 0.0001}
vectors:
  - server_seed: server
    client_seed: client
    nonce: 1
    outcome: 56.0459
    evidence: computed
