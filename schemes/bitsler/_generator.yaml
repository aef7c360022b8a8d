# yaml-language-server: $schema=../schema.json
sources: [Seuntjie900/DiceBot and Seuntjie900/Gambler.Bot.Core]
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: SHA-256 of the seed is a third party's assumption, which no known pair confirms
message: "{client_seed},{nonce}"
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
nonce: {counter: bitsler}
