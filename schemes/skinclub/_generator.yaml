# yaml-language-server: $schema=../schema.json
sources: [skinclub-tech/provably-fair-validator (the operator's)]
message: "{server_seed}"
digest: {algorithm: hmac-sha512, key: "{client_seed}-{nonce}"}
outcome: bits(60) % 100000 + 1
