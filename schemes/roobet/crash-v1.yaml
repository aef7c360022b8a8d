# yaml-language-server: $schema=../schema.json
title: Roobet crash (one bust in 33)
extends: roobet/_chain
evidence: live
era:
  to: "2020"
  note: >-
    Confirmed in May 2020, up to about 420,000 links above the chain's end. By 877,000 links the
    modulus was 25.
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "77b271fe12fca03c618f63dfb79d4105726ba9d4a25bb3f1964e435ccf9cb209"
constants:
  salt: "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c"
  instant_modulus: 33
vectors:
  - server_seed: "281a954b24d98268d9d074dfffaa80bf462d4251db0388d465b1bbe5856c3e14"
    outcome: 1.12
    evidence: live
    source: tchopra17/roobetScraper scraped.csv
  - server_seed: "7749b4927bda90f593c89c153787a6af6c41319af3db937bffa2169551bed6f5"
    outcome: 1
    evidence: live
    source: tchopra17/roobetScraper scraped.csv
    note: An instant bust.
