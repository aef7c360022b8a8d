# yaml-language-server: $schema=../schema.json
sources: ["ProvablyFair-org's audits of each game (GitHub, housebets-*), which quote the operator's rules and examples"]
seeds: {alphabet: hex, length: 64}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
nonce: {first: 1}
