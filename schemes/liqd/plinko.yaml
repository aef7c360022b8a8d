# yaml-language-server: $schema=../schema.json
title: LIQD plinko
description: The slot, from 0 at the left. The payout table is not covered.
extends: liqd/_generator
era: {note: Replayed on bets placed on the test site between July and November 2026.}
evidence: live
params:
  rows: {type: integer, minimum: 8, maximum: 16}
cursor: {per: choice, start: 1}
outcome: sum([randint(2) for row in range(rows)])
result: {kind: slot}
vectors:
  - server_seed: fc9a1d6fad00e0832fddfdea45435c85
    commitment: 3b34a0fce5732f2d9c89b16fca9c2b6a231c2b7f2de29bbc41e141861dc39d36
    client_seed: auditb1141320acde
    nonce: 0
    params: {rows: 8}
    outcome: 6
    evidence: live
    source: ProvablyFair-org/liqd-plinko docs/ALGORITHM.md
  - server_seed: ea78c284099479c0624dcc65bd49a6b4
    commitment: 4a20f49109bae29e360b795bb26ee9d2d1a41545cfd9e7db9d55c5291d4d752a
    client_seed: auditfdbdfd859cad
    nonce: 4
    params: {rows: 16}
    outcome: 15
    evidence: live
    source: ProvablyFair-org/liqd-plinko docs/ALGORITHM.md
  - server_seed: d7fc3e5d19db3e1646ffc5ec1da2bb9a
    commitment: d36168fe4bd1110de73dd9bf67919c3f6c12414468f5fce7b811c90d5be9ac9a
    client_seed: pfaudit-1783390325646-152
    nonce: 13
    params: {rows: 12}
    outcome: 3
    evidence: live
    source: ProvablyFair-org/liqd-plinko docs/ALGORITHM.md
