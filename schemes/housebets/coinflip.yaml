# yaml-language-server: $schema=../schema.json
title: HouseBets coinflip
description: The flips as one string of H and T. With several coins, each takes its flips from the string in turn; the bet rule is for one coin.
extends: housebets/_generator
era: {from: 2026-10, note: Earlier bets ran on another engine.}
evidence: live
params:
  flips: {type: integer, minimum: 1, maximum: 100, default: 1, from: length}
outcome: join([pick(["H", "T"]) for flip in range(flips)])
result: {kind: path}
bet:
  params:
    picks: {type: array, role: choice, items: string, description: "The player's call for each flip, H or T."}
  requires: [len(picks) == flips]
  wins: outcome == join(picks)
  multiplier: 0.99 * 2**flips
  payout: floor(stake * multiplier, 8)
  advertised_return: 0.99
vectors:
  - server_seed: b47b1f16a2814e7a54c1110480bf933478fc93494a54f9961c99f132e2f5bd8f
    commitment: 522c162f97c45b8e2461b8e1ae1aaeb2345f1973c014f3a79665025b03480ac8
    client_seed: pfcoinstart3d83f16dbe8d573df91771f8e9cc0361
    nonce: 19
    params: {flips: 2}
    outcome: HT
    evidence: live
    source: ProvablyFair-org/housebets-coinflip docs/ALGORITHM.md
  - server_seed: housebets-demo-server-seed-0001
    client_seed: demo-client
    nonce: 1
    params: {flips: 10}
    outcome: THHHTHHTHT
    evidence: operator
    source: ProvablyFair-org/housebets-coinflip docs/ALGORITHM.md
  - server_seed: b47b1f16a2814e7a54c1110480bf933478fc93494a54f9961c99f132e2f5bd8f
    commitment: 522c162f97c45b8e2461b8e1ae1aaeb2345f1973c014f3a79665025b03480ac8
    client_seed: pfcoinstart3d83f16dbe8d573df91771f8e9cc0361
    nonce: 1
    params: {flips: 36}
    outcome: THTHHHTTHHHHTHTTTTTHHTTHHHTHTHTTHTTT
    evidence: live
    source: ProvablyFair-org/housebets-coinflip docs/ALGORITHM.md
