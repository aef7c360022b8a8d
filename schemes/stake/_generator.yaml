# yaml-language-server: $schema=../schema.json
# The single-player games of stake.com and stake.us. The site's seeds are hex, but are used as text.
sources:
  - stake.com/provably-fair, as copied in MJE43/stake-pf-replay-go
  - provably-fair-betting/verifierform-stake, for the calculator's results and the tables
  - lotuseuy/stake-provably-fair-verifier, whose runs of 2019 are inferred to be real bets
seeds: {alphabet: hex, length: 64}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
# The real bets seen start at 1, and the calculator accepts 0.
nonce: {first: [0, 1], counter: stake}
