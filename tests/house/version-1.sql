PRAGMA application_id = 1885762376;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE bets (
    pair INTEGER NOT NULL REFERENCES pairs,
    nonce INTEGER NOT NULL,
    player TEXT NOT NULL,
    bet_id TEXT,
    time INTEGER NOT NULL,
    params TEXT NOT NULL,
    outcome TEXT NOT NULL,
    stake TEXT,
    payout TEXT,
    currency TEXT,
    PRIMARY KEY (pair, nonce)
) WITHOUT ROWID;
INSERT INTO "bets" VALUES(1,0,'ada',NULL,1799065455011664,'{}','32.26',NULL,NULL,NULL);
INSERT INTO "bets" VALUES(1,1,'ada','b2',1799065455012688,'{"target": 49.5, "condition": "under", "edge": 0.01}','50.0','0.5','0.00000000','btc');
INSERT INTO "bets" VALUES(2,0,'ada',NULL,1799065455013925,'{}','3.8',NULL,NULL,NULL);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL REFERENCES seeds,
    client_seed TEXT NOT NULL,
    stem BLOB NOT NULL,
    UNIQUE (seed, client_seed)
);
INSERT INTO "pairs" VALUES(1,1,'lucky',X'6C75636B79');
INSERT INTO "pairs" VALUES(2,2,'lucky',X'6C75636B79');
CREATE TABLE scheme (name TEXT NOT NULL, rules TEXT NOT NULL);
INSERT INTO "scheme" VALUES('dicesim/dice-sha512','{
 "sources": [
  "DiceSim''s description of its provably fair rolls"
 ],
 "commitment": {
  "algorithm": "sha256",
  "of": "{server_seed}"
 },
 "message": "{client_seed}:{nonce}:{cursor}",
 "nonce": {
  "first": 0
 },
 "title": "DiceSim dice (HMAC-SHA512)",
 "description": "The site''s default. Its payout is not published, so an edge of 1% is assumed.",
 "evidence": "operator",
 "digest": {
  "algorithm": "hmac-sha512",
  "key": "{server_seed}"
 },
 "outcome": "floor(fraction() * 10001) / 100",
 "bet": {
  "params": {
   "edge": {
    "type": "number",
    "minimum": 0,
    "maximum": 1,
    "default": 0.01,
    "assumed": "fixed",
    "description": "The house edge as a fraction."
   }
  },
  "requires": [
   "target > 0 and target < 100"
  ],
  "wins": "outcome > target if condition == \"over\" else outcome < target",
  "multiplier": "100 * (1 - edge) / (100 - target if condition == \"over\" else target)"
 },
 "vectors": [
  {
   "server_seed": "dicesim-example-server-seed-0001",
   "commitment": "bff65fde3f96a6989d593d9fd4e6515d3cd313b2adeaf2773f56e290d4acefe3",
   "client_seed": "my-client-seed",
   "nonce": 0,
   "outcome": 72.52,
   "evidence": "operator",
   "source": "DiceSim''s own example",
   "note": "The digest starts b9a461ca. The commitment is computed."
  },
  {
   "server_seed": "dicesim-example-server-seed-0001",
   "client_seed": "my-client-seed",
   "nonce": 1,
   "outcome": 30.46,
   "evidence": "computed"
  }
 ]
}');
CREATE TABLE seeds (
    id INTEGER PRIMARY KEY,
    player TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('next', 'active', 'revealed')),
    commitment TEXT NOT NULL UNIQUE,
    server_seed TEXT NOT NULL,
    salts TEXT NOT NULL,
    active_since INTEGER
);
INSERT INTO "seeds" VALUES(1,'ada','revealed','102f576480d03032f4b8abf83c90bf0eaa08417e2a01d07043a4d826b2a0a425','89a88513d9277638f14fd64bd1225063c663f91886f39ba22b4126428de320d4','{}',1799065455009938);
INSERT INTO "seeds" VALUES(2,'ada','active','7ce371e597f0d5c64b1dd3f1795b533d0809916e1695d5cb227685638637441e','6a1ec2c3d9394bf4e15001e37e7a7dd2dc1dd5c28c534fb2e9dd7bfb3b0bad67','{}',1799065455013029);
INSERT INTO "seeds" VALUES(3,'ada','next','bc279393d9eafe927e7fa48e1767156f62beea83a5bfd817ac37103e653e4764','925d07650b9cb4185297e96724c8dfed9ccd6728badd8aa1d1b27235feb9f47c','{}',NULL);
CREATE INDEX seeds_by_player ON seeds (player, state);
CREATE INDEX pairs_by_stem ON pairs (seed, stem);
CREATE UNIQUE INDEX bets_by_id ON bets (player, bet_id) WHERE bet_id IS NOT NULL
;
COMMIT;
