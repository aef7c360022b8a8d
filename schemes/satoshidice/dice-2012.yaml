# yaml-language-server: $schema=../schema.json
title: SatoshiDice (on-chain, 2012)
description: >-
  The server seed is the secret of the day (GMT) on which a bet was first processed, which can be
  the day before its listed time. The client seed is the bet's Bitcoin transaction id in lower
  case. The later game with accounts, MegaDice, is not covered.
era: {from: "2012-04-17", note: Bets up to 2012-07-18 were replayed. Commitments were published for each day up to 2022-01-14.}
evidence: live
sources: ["chrissweeting/satoshidice, an archive of the operator's pages"]
seeds: {alphabet: alphanumeric, length: 64}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}"
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
shared_seeds: true
outcome: bits(16)
result: {kind: die, minimum: 0, maximum: 65535, step: 1}
# Every bet is "less than". What it pays is not known, and a loss still paid a little.
bet:
  wins: outcome < target
vectors:
  - server_seed: 08Wfg7pJd7BBrpPjSQoVaAT4I0vG7ffJQPf3Ue6skLxFgDuh8W2hM41mEBEA6IQ5
    commitment: d61619e1fabd75b4daf106096f1794d9753da5097dc643917fc2899f4cad2788
    client_seed: 9d1d9ddfa25263bfa3b3d271ce7fa89fde2d2d80b876f6716854b9038bcd41df
    outcome: 68
    evidence: live
    source: chrissweeting/satoshidice satoshidice.com/index.html @19b1cf2 (key of 2012.04.20)
  - server_seed: VBoK7rT98UMmfblLge793UCzi14k7XTDEKL8cw7rUb7hSPtWHQTAkDOiPBQjl5Dc
    commitment: 3ff32a11bbc86de2dc933aad56d9cdc65b2a12a73d4459e9b52eb7a5ce24ad64
    client_seed: 47d1b65367b66d4c762b1a2563abd8bd28ed57d0658b011a0d10288ee842d5ec
    outcome: 1647
    evidence: live
    source: chrissweeting/satoshidice satoshidice.com/index.html @19b1cf2 (key of 2012.04.22)
