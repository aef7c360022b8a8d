# yaml-language-server: $schema=../schema.json
title: Just-Dice dice
extends: _common/dicebot
evidence: peer
sources: [VolosStorm/JD-Roll-Verifier, Seuntjie900/DiceBot]
constants: {top: 99.9999, step: 0.0001}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}"
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
nonce: {first: 1}
# If all 25 groups are rejected, the three hex digits left over are used.
outcome: bits(20, below=10**6, otherwise=bits(12, at=500)) / 10000
result: {kind: die, minimum: 0, maximum: 99.9999, step: 0.0001}
vectors:
  - server_seed: 5WroZwmskPG0rG9WHkTx0T4PyvPmTx5XOoGd.6Dr9Y6uhNOUTrvCVUkvFyWrltH9
    commitment: 0cea215b7fc312242c0c949e658ade7995e77484e45ee2e38629d0b18ce32321
    client_seed: "560224986152234798766370"
    nonce: 4
    outcome: 49.0089
    evidence: peer
    source: VolosStorm/JD-Roll-Verifier README.md
