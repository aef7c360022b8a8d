# yaml-language-server: $schema=../schema.json
sources: ["ProvablyFair-org's audits of each game, with Duel's own code (GitHub, duel-*)"]
seeds: {alphabet: hex, length: 64}
# The seed is hex-decoded for both the commitment and the key.
commitment: {algorithm: sha256, of: "{server_seed|unhex}"}
digest: {algorithm: hmac-sha256, key: "{server_seed|unhex}"}
