# yaml-language-server: $schema=../schema.json
title: Duel dice
evidence: live
commitment: {algorithm: sha256, of: "{server_seed|unhex}"}
message: "{client_seed}:{nonce}"
digest: {algorithm: hmac-sha256, key: "{server_seed|unhex}"}
randint: bits(32, below=(2**32 - 1) // n * n) % n
outcome: randint(10001) / 100
