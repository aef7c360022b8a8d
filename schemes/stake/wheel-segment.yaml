# yaml-language-server: $schema=../schema.json
title: Stake wheel (segment)
other_names: [Wheel]
description: The segment's index from 0, which some records give in place of the multiplier of stake/wheel.
extends: stake/_generator
evidence: live
params:
  segments: {type: integer, enum: [10, 20, 30, 40, 50]}
outcome: randint(segments)
result: {kind: wheel, minimum: 0, step: 1}
vectors:
  - server_seed: 94487b24ed990e977c5c386bf78f4196bc8a35dd268b5459166e4b277d705cfb
    commitment: 3b9b9836373cab637ca6705a7506a59bcc2a72a20722a1cbfc206a6026cb2554
    client_seed: qOw5CFFd
    nonce: 2
    params: {segments: 10}
    outcome: 5
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Wheel.test.js
  - server_seed: bcd8de8d37565eb34905a85dcd8eb07e62c992a351f42f34368d597578d8f0ee
    commitment: 4919e0b93d6b73199c3ad0e67316211eb7e0c59e8c695c30e6b7efaa9a255748
    client_seed: 20fGnwY7
    nonce: 54
    params: {segments: 50}
    outcome: 49
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Wheel.test.js
  - server_seed: 94487b24ed990e977c5c386bf78f4196bc8a35dd268b5459166e4b277d705cfb
    commitment: 3b9b9836373cab637ca6705a7506a59bcc2a72a20722a1cbfc206a6026cb2554
    client_seed: qOw5CFFd
    nonce: 8
    params: {segments: 20}
    outcome: 6
    evidence: live
    source: lotuseuy/stake-provably-fair-verifier Tests/Games/Wheel.test.js
