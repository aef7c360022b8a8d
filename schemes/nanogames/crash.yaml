# yaml-language-server: $schema=../schema.json
title: NanoGames crash
extends: bustabit/_chain-v2
evidence: peer
era: {note: The formula seems to have changed along the chain at an unknown round.}
sources:
  - Jay-ArBrouillard/jay-bit-hash source/
  - bitcointalk.org topic 5103622
chain:
  algorithm: sha256
  of: "{server_seed}"
  anchors:
    - hash: "39c1ad95ebdafcec5f215549800f86b02c301010481fcb11cf4363d02baacae0"
constants:
  salt: "0000000000000000000fd438478cd50a858def3b606d43dfe12a22144f3a5f1b"
doubt:
  reason: >-
    the salt is known from one peer alone, and the chain's announcement describes another formula
vectors:
  - server_seed: "de7d6429a7d7cb48fe7a17a5d18b35f8f0bacaf03f1b434bf7e73c329c5785ea"
    outcome: 371.61
    evidence: peer
    source: Jay-ArBrouillard/jay-bit-hash source/tests/test_functions.py
  - server_seed: "e84302ca531aa10b82966918ea6f36eec0c4cdb31474f7e2149f1c3e4b62b4a0"
    outcome: 7.2
    evidence: peer
    source: Jay-ArBrouillard/jay-bit-hash source/tests/test_functions.py
