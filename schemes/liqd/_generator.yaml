# yaml-language-server: $schema=../schema.json
# LIQD publishes no recipe. An auditor fitted this one to real bets, and replayed thousands a game.
sources: ["ProvablyFair-org's audits of each game (GitHub, liqd-*)"]
seeds: {alphabet: hex, length: 32}
# The commitment is of the seed's text, although the key is its bytes.
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed|unhex}"}
# Each choice has a digest of its own, and a rejected word is followed by the next of that digest.
cursor: {per: choice}
nonce: {first: 0, counter: liqd}
randint: bits(32, below=2**32 // n * n) % n
