# yaml-language-server: $schema=../schema.json
title: Skin.club case
description: The roll, from 1 to 100000. Which item a roll wins is not covered.
extends: skinclub/_generator
evidence: operator
params:
  secret_salt: {type: string, role: input, description: The key of the commitment. It does not enter the roll.}
commitment: {algorithm: hmac-sha256, key: "{secret_salt}", of: "{server_seed}"}
vectors:
  - server_seed: c4ca4238a0b92382
    commitment: dc883b29588c1204fcad00984aaa2404c2251f9a0e5300106eb39aaebcc0f493
    client_seed: my_seed
    nonce: 4
    params: {secret_salt: 0dcc509a6f75849b}
    outcome: 21752
    evidence: operator
    source: skinclub-tech/provably-fair-validator tests/run-tests.php
  - server_seed: 0d2ade1251ce04077d6020a5fb081c36
    commitment: 924ef42387a290388c5258d00660a7885cb27e3a7bd15bacee2f0242d9615b77
    client_seed: my_seed
    nonce: 7
    params: {secret_salt: b07bbd68cf0ba687}
    outcome: 10477
    evidence: operator
    source: skinclub-tech/provably-fair-validator README.md
