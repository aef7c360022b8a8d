# yaml-language-server: $schema=../schema.json
# A table's rows are [least fraction, value]. The least fractions end in a stray 1, and what the
# site does in that sliver, about once in 10^8 at each boundary, is not confirmed.
extends: stake/_generator
params:
  difficulty: {enum: [easy, medium, hard, expert]}
