# yaml-language-server: $schema=../schema.json
title: Blaze double (2019 chain)
description: 0 is white, 1 to 7 are red and 8 to 14 are black.
extends: blaze/_chain
evidence: live
era: {from: "2019", to: "2023", note: Last confirmed in August 2023.}
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "99384f03b5f52758f8c6037adca8d27d7d940dfe3cf15bbb763399bea0bbf914"
      length: 10000000
constants:
  salt: "0000000000000000002aeb06364afc13b3c4d52767e8c91db8cdb39d8f71e8dd" # Bitcoin block 570,120
# JavaScript rounds the digest to a double first, and the result depends on that loss.
outcome: floor(float(bits(256)) % 15)
result: {kind: wheel, minimum: 0, maximum: 14, step: 1}
vectors:
  - server_seed: "2e1f5b6ea10e83e51e8f5b85559a237a633954a55ce62d860d130c25b057a169"
    outcome: 8
    evidence: live
    source: a captured API record dated 2023-08-13, quoted in a public client
    note: The exact remainder would be 6.
  - server_seed: "bcf98e2de12ce5797a6fd3900851ab43232263df899e85cc290496edfcaed6f9"
    outcome: 0
    evidence: live
    source: zoddinGC/blaze-double data/raw/blaze_double_1675297214357.xlsx
