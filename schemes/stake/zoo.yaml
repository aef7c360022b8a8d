# yaml-language-server: $schema=../schema.json
title: Stake zoo
description: >-
  Three animals. Give the salt as the client seed. No terminating hash is known, so links between
  rounds can be checked, but not a prior commitment.
extends: stake/_chain
evidence: operator
era: {note: As the operator's calculator ran in 2026.}
constants:
  animals: [[lion, 1], [cheetah, 1], [elephant, 2], [crocodile, 2], [rhino, 4], [penguin, 10]]
randint: bits(32) % n
outcome: "[weighted(animals) for place in range(3)]"
result: {kind: prize}
vectors:
  - server_seed: "8c6ccd93221a2e055e669f1950128dd92ff088683ecf116d7d8276820d45b052"
    client_seed: "1d947e6516c7f0fc10cd17931c69daa9"
    outcome: [crocodile, rhino, penguin]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/zoo.json
  - server_seed: "70eeb22b60c4488307985d91d02f49c7ba442bade4a4167e406a22b1ca7d4860"
    client_seed: "5e4997666aafee0e44721afd18ef42c1"
    outcome: [elephant, penguin, penguin]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/zoo.json
