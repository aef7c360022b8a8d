# yaml-language-server: $schema=../schema.json
title: 500 Casino towers
description: >-
  Ten rows, first row first, in which 1 is a bomb. The advertised edge of 5% is charged on every
  row, so the return after n rows is 0.95 to the power n. Amounts are in the site's whole units,
  1,666 to the dollar.
era: {note: Games of November 2024 and October 2026 were replayed.}
evidence: live
sources: [ProvablyFair-org/500casino-towers (data and text CC BY 4.0)]
params:
  game_seed: {type: string, role: input, description: "From the bet's record. It takes the place of a nonce: each game's is the SHA-256 of the last one's."}
  difficulty: {enum: [easy, medium, hard]}
constants:
  layouts:
    easy: ["100", "010", "001"]
    medium: ["10", "01"]
    hard: ["110", "101", "011"]
  # For each place in a row, the layouts that have no bomb there.
  safe:
    easy: [["010", "001"], ["100", "001"], ["100", "010"]]
    medium: [["01"], ["10"]]
    hard: [["011"], ["101"], ["110"]]
  growth: {easy: 1.425, medium: 1.9, hard: 2.85}
seeds: {alphabet: hex, length: 64}
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{game_seed}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
cursor: {per: choice}
randint: bits(52) * n // 2**52
outcome: "[pick(layouts[difficulty]) for row in range(10)]"
result: {kind: cards}
doubt:
  reason: the hard layouts follow an auditor's code, and no real game has confirmed them
  when: difficulty == "hard"
bet:
  params:
    picks: {type: array, role: steps, items: integer, minimum: 0, maximum: 2, description: "The place chosen in each row played, from 0, a fatal one included."}
  requires:
    - len(picks) >= 1 and len(picks) <= 10
    - sum([place >= len(safe[difficulty]) for place in picks]) == 0
    - stake == floor(stake)
  wins: sum([outcome[row] in safe[difficulty][picks[row]] for row in range(len(picks))]) == len(picks)
  # The ladder on screen is cut to three places, but payouts use the whole multiplier.
  multiplier: growth[difficulty] ** len(picks)
  payout: floor(stake * multiplier)
  advertised_return: 0.95
vectors:
  - server_seed: 183979cd303969fb23e45ebb03220bd1fdd0018789d58bd5d2c1a5f9a0b8b2de
    client_seed: 69EGtz4E8d
    params:
      game_seed: e170685eecd65efabb92a66bcba23130815d4d1512df558175457bf35984d39a
      difficulty: medium
    outcome: ["01", "01", "01", "10", "10", "10", "01", "10", "10", "10"]
    evidence: live
    source: ProvablyFair-org/500casino-towers evidence/historical-bets-2024/wayback-raw/672de575e61e8c3513e61b1e.json
  - server_seed: df9d7eb595c877bf5044afbc8ec429d6ea667c1d66c24888c02a8cc9bfb00e21
    client_seed: Vvp6Y4Fsedwwww
    params:
      game_seed: 91611b6255f26524423274a2ac634dad48d9a32b51ec53356652e23c1e01b4b9
      difficulty: easy
    outcome: ["010", "010", "100", "100", "100", "100", "010", "010", "100", "010"]
    evidence: live
    source: ProvablyFair-org/500casino-towers evidence/historical-bets-2024/wayback-raw/673498dd37bae6ae49b68c49.json
