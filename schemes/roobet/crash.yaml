# yaml-language-server: $schema=../schema.json
title: Roobet crash
description: >-
  Give the chain's salt as the client seed, with its 0x if it has one. Real rounds confirm only the
  first chain, and the ends of all three are known from peers, not from the operator's pages.
extends: roobet/_chain
evidence: live
era: {from: "2020", note: Confirmed in September 2020.}
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "77b271fe12fca03c618f63dfb79d4105726ba9d4a25bb3f1964e435ccf9cb209"
      salt: "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c"
    - hash: "8268068224d61ef1c0392f735a3ef29c38ef404ef26272c08457ca277d6c00a6"
      salt: "0x9b7d58e36dd542604d84c0d253f0cdd993ba193a974c32d9d50e27628a17392f"
    - hash: "76a11ece9e181cb5f0a71e71c45ca0e431b904306b9cb161fd43025a5d3ebb8d"
      salt: "0xd2867566759e9158bda9bf93b343bbd9aa02ce1e0c5bc2b37a2d70d391b04f14"
      length: 2000000
params:
  instant_modulus:
    type: integer
    minimum: 2
    default: 25
    role: rule
    known: [33]
    description: One round in this many is an instant bust. It was 33 earlier on the first chain.
message: "{client_seed}"
vectors:
  - server_seed: "64e56a314ff344ab1f5776f1d2b30a5fa795264bb572841ab058d723f9f13ebf"
    client_seed: "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c"
    outcome: 1.23
    evidence: live
    source: chen-bill/roobet_datacollection crashData.csv
  - server_seed: "4c3068f7d4b28f5c5517bcde6f6bc40cb367c1ba641ac2adf4cb8c00e684466a"
    client_seed: "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c"
    outcome: 1
    evidence: live
    source: chen-bill/roobet_datacollection crashData.csv
    note: An instant bust.
