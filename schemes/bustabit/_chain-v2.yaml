# yaml-language-server: $schema=../schema.json
# Bustabit's design since 2018. The key and the message have changed places, and the HMAC takes the
# hash as bytes even where the chain hashes its text. The salt is always text.
seeds: {alphabet: hex, length: 64}
chain: {algorithm: sha256, of: "{server_seed}"}
message: "{server_seed|unhex}"
digest: {algorithm: hmac-sha256, key: "{salt}"}
steps:
  x: fraction(52)
outcome: max(100, floor(99 / (1 - x))) / 100
result: {kind: crash, edge: 0.01}
