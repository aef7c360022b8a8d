# yaml-language-server: $schema=../schema.json
# Bustabit's first design, which many crash games copy. A scheme adds its salt and instant_modulus.
seeds: {alphabet: hex, length: 64}
chain: {algorithm: sha256, of: "{server_seed}"}
message: "{salt}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
steps:
  h: bits(52)
  # The whole digest modulo instant_modulus, word by word so that it stays within 64 bits.
  remainder: >-
    sum([bits(32, at=32 * i) * (2**(224 - 32 * i) % instant_modulus) for i in range(8)])
    % instant_modulus
  hundredths: floor((100 * 2**52 - h) / (2**52 - h))
outcome: 1 if remainder == 0 else hundredths / 100
result: {kind: crash}
