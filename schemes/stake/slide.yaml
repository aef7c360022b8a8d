# yaml-language-server: $schema=../schema.json
title: Stake slide
description: >-
  Give the salt as the client seed. No terminating hash is known, so links between rounds can be
  checked, but not a prior commitment.
extends: stake/_chain
evidence: operator
era: {note: "A peer lists two salts, but not the rounds that each covers."}
outcome: max(1, floor(2**32 / (bits(32) + 1) * 0.98, 2))
result: {kind: crash, edge: 0.02}
# The calculator also shows the result before it is cut to two places.
accept: floor(claim, 2) == outcome
vectors:
  - server_seed: "83ce345bb93fa4503c95949bb6e7347cceda82208a90e37fd681b2b29a2838a0"
    client_seed: "5f7e190ee1e54894d7acf73886717035"
    outcome: 66.24
    evidence: operator
    source: provably-fair-betting/verifierform-stake tests/lib/games/testcases/slide.json
  - server_seed: "b4e7b335045da0a2666145980d03ed440a2e150e5369c72c7e6e24aeeb95f791"
    client_seed: "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4"
    outcome: 2.54
    evidence: operator
    source: KyranRana/stake-provably-fair-api src/test/Slide.test.ts
  - server_seed: "9e6551f40e1f3c6ccda442b5af676c68c8ab019031cb60b46239a174874e6033"
    client_seed: "00000000000000000000644330e1340fc6e894a95c37060bdd180ed11d068944"
    outcome: 8.65
    evidence: peer
    source: Kyran121/provably-fair-verifierform-stake tests/lib/games/multiplayer/slide/SlideResult.svelte.test.ts
