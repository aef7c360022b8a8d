# yaml-language-server: $schema=../schema.json
sources: [DiceSim's description of its provably fair rolls]
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}:{cursor}"
nonce: {first: 0}
