# yaml-language-server: $schema=../schema.json
# Double: 0 is white, 1 to 7 are red and 8 to 14 are black.
sources: [bonsancon/pyblaze, Macxion/blaze-crash]
seeds: {alphabet: hex, length: 64}
chain: {algorithm: sha256, of: "{server_seed}"}
message: "{salt}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
