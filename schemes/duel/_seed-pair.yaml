# yaml-language-server: $schema=../schema.json
# Each choice has a digest of its own, and a rejected word is followed by the next of that digest.
extends: duel/_generator
message: "{client_seed}:{nonce}:{cursor}"
cursor: {per: choice}
nonce: {first: 0}
# The limit is Duel's: for a power of two it rejects the top n values, which is needless.
randint: bits(32, below=(2**32 - 1) // n * n) % n
