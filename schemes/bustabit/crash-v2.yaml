# yaml-language-server: $schema=../schema.json
title: Bustabit crash (2018 to 2024)
extends: bustabit/_chain-v2
evidence: live
era: {from: "2018", to: "2024", note: Games 1 to 10000000.}
sources:
  - bustabit/verifier src/
  - bitcointalk.org topic 2807542
chain:
  algorithm: sha256
  of: "{server_seed}"
  first_game: 1
  last_game: 10000000
  anchors:
    - hash: "86728f5fc3bd99db94d3cdaf105d67788194e9701bf95d049ad0e1ee3d004277"
      game: 0
      length: 10000000
constants:
  salt: "0000000000000000004d6ec16dafe9d8370958664c1dc422f452892264c59526" # Bitcoin block 505,750
bet: {wins: outcome >= target, multiplier: target, advertised_return: 0.99}
vectors:
  - server_seed: "6b07ad6b291aca9e72d0a279c40aa797d9dc7bb0ca5970a96c403cb08a08835e"
    game: 2547470
    outcome: 1.08
    evidence: live
    source: jungh0/Bustabit-Analysis Files/sample.html
  - server_seed: "332901b7b469b69d544597767849b36767fe86925b5d01de04e70c468b60b903"
    game: 8138709
    outcome: 1
    evidence: peer
    source: Jay-ArBrouillard/jay-bit-hash source/tests/test_functions.py
  - server_seed: "5d07719b61b0abb6f1c3b17b1d69c838278f87f9b5e75077026e5fedf96c2eb2"
    game: 1398378
    outcome: 2055.9
    evidence: peer
    source: vladignatyev/bustabit-rust tests/lib.rs
