# yaml-language-server: $schema=../schema.json
# Stake's multiplayer games. The salt is an input, given as the client seed.
sources: [stake.com/provably-fair]
seeds: {alphabet: hex, length: 64}
chain: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
