# yaml-language-server: $schema=../schema.json
sources: [skinclub-tech/provably-fair-validator (the operator's)]
message: "{server_seed}"
digest: {algorithm: hmac-sha512, key: "{client_seed}-{nonce}"}
outcome: bits(60) % 100000 + 1
result: {kind: die, minimum: 1, maximum: 100000, step: 1}
