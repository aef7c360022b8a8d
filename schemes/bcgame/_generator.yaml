# yaml-language-server: $schema=../schema.json
# The single-player games. Bets of 2021 or earlier may follow other rules.
sources: [game-verify/public and bcgame-project/verify (the operator's calculators)]
seeds: {alphabet: hex, length: 64}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
nonce: {first: 0}
