# yaml-language-server: $schema=../schema.json
# Each round has its own server seed, and mixes in a value of the drand beacon "quicknet" that is
# published after betting closes.
extends: duel/_generator
params:
  drand_signature: {type: string, role: input, description: "The beacon's signature field in hex, which Duel calls the drand randomness or seed."}
# Duel reads the signature's bytes as UTF-8, which turns many of them into U+FFFD.
message: "{drand_signature|unhex|utf8}:0"
shared_seeds: true
doubt:
  reason: drand_signature has 64 digits, like drand's randomness field; Duel uses drand's signature field, which has 96
  when: len(drand_signature) == 64
