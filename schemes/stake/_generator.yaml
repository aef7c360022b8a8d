# yaml-language-server: $schema=../schema.json
sources: [stake.com/provably-fair]
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
nonce: {first: [0, 1], counter: stake}
