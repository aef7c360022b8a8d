# yaml-language-server: $schema=../schema.json
title: Blaze crash
description: The site calls the salt its client seed.
extends: bustabit/_chain-v1
evidence: live
era: {from: "2019-04", note: Confirmed in July 2022. It may have been reseeded since.}
sources: [bonsancon/pyblaze, Macxion/blaze-crash]
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "492bd10144a3525e2745718fe4d25e08affbea483872d8e8b86191b20ce0a7a8"
      length: 10000000
constants:
  salt: "0000000000000000000415ebb64b0d51ccee0bb55826e43846e5bea777d91966"
  instant_modulus: 15
# Verifiers print an instant bust as 0, where the site's history shows 1.00.
accept: claim == 0 and outcome == 1
vectors:
  - server_seed: "983a0f0d4425825efc1802c68f5065379aabb411a272503fe4f0dd745e32da26"
    outcome: 1.8
    evidence: live
    source: caickdias/blaze-crash-scrap simulate/data.js
  - server_seed: "f3a107692b37a33cb9d77be8dc69cbe511aaff2def4b2d6b6185174c5d46c38d"
    outcome: 1
    evidence: live
    source: caickdias/blaze-crash-scrap simulate/data.js
    note: An instant bust.
