# yaml-language-server: $schema=../schema.json
title: Wolf.bet limbo
evidence: peer
sources: [Seuntjie900/Gambler.Bot.Core]
commitment:
  algorithm: sha256
  of: "{server_seed}"
  unconfirmed: SHA-256 of the seed is a third party's assumption, which no known pair confirms
message: "{server_seed}"
digest: {algorithm: hmac-sha256, key: "{client_seed}_{nonce}_0"}
outcome: max(1, floor(min(1e8 / max(fraction() * 1e8, 0.01) * 0.99, 9900000), 2))
result: {kind: crash, edge: 0.01}
# Four roundings move the fraction by up to 2e-10, and a multiplier m by up to m * m times that.
doubt:
  reason: a third party rounds each byte's share of the fraction to ten places, which moves large multipliers, and the site may too
  when: outcome >= 10 and abs(claim - outcome) <= 0.01 + claim * outcome * 2.1e-10
vectors:
  - server_seed: 504f0640e546bb72d58bedb82dbe74a71ca3f53083fdf6ad7560eaa9ec65eabc
    client_seed: b1da34d7006ccd399a58290287a715a1
    nonce: 1
    outcome: 1.53
    evidence: peer
    source: Seuntjie900/Gambler.Bot.Core Gambler.Bot.Core/Gambler.Bot.Core.Tests/WolfBetT/WolfbetTests.cs
