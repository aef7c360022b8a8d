# yaml-language-server: $schema=../schema.json
title: Duel plinko
description: The slot, from 0 at the left. Payouts come from a table that the site serves, which is not covered.
extends: duel/_seed-pair
era: {note: Replayed on bets placed between February and August 2026.}
evidence: live
sources: [pauloprovablyfair/duel-plinko]
params:
  rows: {type: integer, minimum: 8, maximum: 16}
# Unlike the other games, it rejects no word.
randint: bits(32) % n
outcome: sum([randint(2) for row in range(rows)])
result: {kind: slot}
vectors:
  - server_seed: 7604f0bf20772404164e5cc23b554012bb595afa12d6fe89f18f4b8acacf3ec3
    commitment: 1f9b2b9549b4f84309440a298cfac0bafef87329804bc218bc158d5a0bc6308e
    client_seed: rbUlee3HbP1OzonW
    nonce: 0
    params: {rows: 9}
    outcome: 4
    evidence: live
    source: pauloprovablyfair/duel-plinko results/plinko-phase-d.json
  - server_seed: 8329932efd25d8725ffdc3e8781ec6269cb5ced2e603853da500d262b877e5f6
    commitment: 2dc3895f7037147913d7654e4b28839340bafe8e05bb621b6cac097bd9bed399
    client_seed: dYj2zjavSDdua6EU
    nonce: 0
    params: {rows: 16}
    outcome: 11
    evidence: live
    source: pauloprovablyfair/duel-plinko results/plinko-phase-d.json
  - server_seed: 368effa9a6ddfcd3a2669686029139ae8e7af22d0107f53289618b224717dbd1
    commitment: 4cfaa717651045708d744ef855df831bf5c751fabf7c0a18eb3b082f2d06e482
    client_seed: eM6r6k0EZF8lRyRJ
    nonce: 0
    params: {rows: 14}
    outcome: 7
    evidence: live
    source: pauloprovablyfair/duel-plinko results/plinko-phase-d.json
