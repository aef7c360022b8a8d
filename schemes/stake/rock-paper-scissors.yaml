# yaml-language-server: $schema=../schema.json
title: Stake rock paper scissors
extends: stake/_generator
evidence: operator
params:
  rounds: {type: integer, minimum: 1, maximum: 1000, default: 20, from: length, description: How many rounds were played.}
constants:
  hands: [rock, paper, scissors]
outcome: "[pick(hands) for turn in range(rounds)]"
result: {kind: cards}
vectors:
  - server_seed: b3f276eca635f24d58e8f3822ba1d15c
    client_seed: ae8378fe6eadaa711af43746ea6766e0
    nonce: 1
    params: {rounds: 20}
    outcome: [
      rock, rock, scissors, paper, rock, paper, paper, scissors, paper, scissors, scissors, paper,
      rock, rock, paper, rock, scissors, scissors, rock, rock]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/rockpaperscissors.json
  - server_seed: b3f276eca635f24d58e8f3822ba1d15c
    client_seed: ae8378fe6eadaa711af43746ea6766e0
    nonce: 2
    params: {rounds: 20}
    outcome: [
      scissors, paper, rock, scissors, rock, rock, rock, scissors, paper, paper, scissors, scissors,
      paper, rock, paper, paper, rock, paper, paper, rock]
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/rockpaperscissors.json
