import hashlib
import hmac
import json
import sqlite3
from contextlib import closing

import pytest

from histories import bets, kinds, sha256
from pfschemes import Source, Verdict, verify


def archive(rows, **changes):
    entries = [
        {
            "created_at": row["time"],
            "data": {
                "iid": f"house:{row['nonce']}",
                "gameName": "dice",
                "serverSeedHash": row["commitment"],
                "clientSeed": row["client_seed"],
                "nonce": row["nonce"],
                "amount": 1,
                "payout": 2 * (row["outcome"] > 50.5),
                "stateDice": {"result": row["outcome"], "target": 50.5, "condition": "above"},
                **(changes if row["nonce"] == 3 else {}),
            },
        }
        for row in rows
    ]
    return Source("archive", json.dumps(entries, indent=1).encode())


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({}, set()),
        ({"stateDice": {"result": 100.5}}, {"outcome-mismatch"}),
        ({"stateDice": None}, {"unreadable-row"}),
        ({"gameName": "Blackjack"}, {"unreadable-row"}),
    ],
)
def test_stake_archive(changes, found):
    rows = bets(range(8), scheme="stake/dice")
    report = verify(archive(rows, **changes), server_seed=rows[0]["server_seed"])
    assert (report.bets, kinds(report)) == (8, found)


def test_duel_dice_capture():
    # A real bet, from ProvablyFair.org's audit of Duel dice.
    response = {
        "result": 9793,
        "nonce": 1,
        "client_seed": "bRNvtSn0hp2uVFRe",
        "server_seed_hashed": "91afc2eb50c2c801865a533f7b2a3177fc46bda00fcb500bd290ff73f09e1832",
        "amount_currency": "0.010000000000000000",
        "amount_won": "0.017384720723855925",
        "effective_edge": 0.1,
    }
    seed = {
        "serverSeedHashed": "ab" * 32,
        "serverSeed": "528555039caf67c0219c9537cf6626c63cb0bfa384b72571410e522773270eb5",
    }
    capture = {
        "seeds": [{"seed": seed}],
        "bets": [{"request": {"target": 4253, "bet_type": "over"}, "response": response}],
    }
    report = verify(Source("capture", json.dumps(capture).encode()))
    assert (report.verdict, report.payouts) == (Verdict.VERIFIED, (1, 0, 0))
    response["amount_won"] = "0.0173"
    assert kinds(verify(Source("capture", json.dumps(capture).encode()))) == {"inconclusive"}
    response["amount_won"] = "0.017300000000000000"
    assert kinds(verify(Source("capture", json.dumps(capture).encode()))) == {"payout-mismatch"}


def scan(digest):
    groups = (int(digest[start : start + 5], 16) for start in range(0, 125, 5))
    return next(group for group in groups if group < 10**6) % 10_000 / 100


@pytest.fixture
def dicebot(tmp_path):
    rolls = {
        "PrimeDice": lambda nonce: scan(
            hmac.new(b"PrimeDice!", f"me-{nonce}".encode(), "sha512").hexdigest()
        ),
        "DuckDice": lambda nonce: scan(hashlib.sha512(f"DuckDice!me{nonce}".encode()).hexdigest()),
    }
    with closing(sqlite3.connect(path := tmp_path / "Dice Bot?.db")) as database, database:
        database.execute("CREATE TABLE seed (hash, server)")
        database.execute(
            "CREATE TABLE bet (betid, date, stake, profit, chance, high, "
            "lucky, hash, nonce, uid, Client, site)"
        )
        for site, roll in rolls.items():
            database.execute("INSERT INTO seed VALUES (?, ?)", (sha256(f"{site}!"), f"{site}!"))
            for nonce in range(10):
                profit = 1e-6 if roll(nonce) > 50.49 else -1e-6
                bet = (
                    nonce,
                    "2021-06-01 10:00:00",
                    1e-6,
                    profit,
                    49.5,
                    1,
                    roll(nonce),
                    sha256(f"{site}!"),
                    nonce,
                    7,
                    "me",
                    site,
                )
                database.execute(f"INSERT INTO bet VALUES ({', '.join('?' * 12)})", bet)
    return path


def test_dicebot(dicebot):
    before = dicebot.read_bytes()
    for source in (dicebot, Source("upload", before)):
        report = verify(source)
        assert (report.verdict, report.payouts) == (Verdict.VERIFIED, (20, 0, 0))
    assert dicebot.read_bytes() == before
    assert list(dicebot.parent.iterdir()) == [dicebot]


def test_a_mismatch_may_be_dicebots_fault(dicebot):
    with closing(sqlite3.connect(dicebot)) as database, database:
        database.execute("UPDATE bet SET lucky = 99.99 - lucky WHERE nonce = 4")
        database.execute("UPDATE bet SET site = 'MegaDice' WHERE nonce = 9")
    report = verify(dicebot)
    assert (report.outcomes, kinds(report)) == ((16, 2, 2), {"inconclusive", "unreadable-row"})
