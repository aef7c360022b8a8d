# yaml-language-server: $schema=../../../../schemes/schema.json
title: rogervila/provably-fair crash (a PHP library)
description: >-
  The multiplier in hundredths, or 0 for an instant bust. The library imitates bustabit/crash-v1,
  but its test for a bust is faulty, and gets about 2% of Bustabit's games wrong. This scheme
  reproduces the fault, as on 64-bit PHP, so use it only for sites that run the library.
era: {note: Version 3.0.0-rc.2.}
evidence: peer
sources: [rogervila/provably-fair src/System.php and its tests]
params:
  algorithm: {type: string, default: sha512, role: rule, description: "The HMAC's hash, such as sha256."}
commitment: none
message: "{client_seed}"
digest: {algorithm: hmac-sha512, key: "{server_seed}"}
outcome: {plugin: rogervila-crash}
result: {kind: other}
vectors:
  - server_seed: example
    client_seed: example
    params: {algorithm: sha512}
    outcome: 214
    evidence: peer
    source: rogervila/provably-fair tests/SystemTest.php
  - server_seed: fb7daafb37d21221f75d0451fa35dfaacfca509150cecad0e40217b593c5b47566e80c1dd1f74556b3c46a357b699c860976372361a99332934e720a586b7786
    client_seed: client
    params: {algorithm: sha512}
    outcome: 143
    evidence: peer
    source: rogervila/provably-fair tests/SystemTest.php
  - server_seed: 59f159c41fded24cfe3700b88daf1f6142db6d1b7539fc86e86a9c64a46a8f994dae5486a9ede3792a6fbb35fab024285249602222f3723a973d6d99c00a7c91
    client_seed: example
    params: {algorithm: sha512}
    outcome: 0
    evidence: peer
    source: rogervila/provably-fair tests/SystemTest.php
