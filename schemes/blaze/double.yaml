# yaml-language-server: $schema=../schema.json
title: Blaze double
description: >-
  0 is white, 1 to 7 are red and 8 to 14 are black. No terminating hash is known, so links between
  rounds can be checked, but not a prior commitment.
extends: blaze/_chain
evidence: documented
era: {note: The salt is Bitcoin block 823307. The first round under it is unknown.}
sources: [bonsancon/pyblaze, Macxion/blaze-crash, bitcointalk.org topic 5479580]
constants:
  salt: "0000000000000000000292453e3be843129d4a0fb13f6249935524225b545c7b"
outcome: floor(fraction(256) * 15)
result: {kind: wheel, minimum: 0, maximum: 14, step: 1}
vectors:
  - server_seed: "2e1f5b6ea10e83e51e8f5b85559a237a633954a55ce62d860d130c25b057a169"
    outcome: 9
    evidence: computed
