"""Honest histories, made with `hmac` alone so that they owe nothing to the code under test."""

import csv
import hashlib
import hmac
import math
import random
from datetime import UTC, datetime, timedelta
from decimal import ROUND_FLOOR, Decimal

START = datetime(2026, 3, 1, tzinfo=UTC)


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def word(server, client, nonce, algorithm):
    digest = hmac.digest(server.encode(), f"{client}:{nonce}:0".encode(), algorithm)
    return int.from_bytes(digest[:4])


def dice(server, client, nonce, algorithm="sha512"):
    return word(server, client, nonce, algorithm) * 10001 // 2**32 / 100


def limbo(server, client, nonce, steps=2**24, kept=0.99):
    step = math.floor(word(server, client, nonce, "sha256") / 2**32 * steps)
    return max(1, math.floor(steps / (step + 1) * kept * 100) / 100)


GAMES = {
    "dicesim/dice-sha512": dice,
    "stake/dice": lambda *bet: dice(*bet, "sha256"),
    "stake/limbo": limbo,
}


def bets(nonces, seed="a", scheme="dicesim/dice-sha512", client="player", minute=0, game=None):
    """One seed pair's bets, a second apart from `minute` on."""
    server = sha256(f"server seed {seed}")
    return [
        {
            "bet_id": f"{seed}-{scheme[-4:]}-{minute}-{nonce}",
            "time": (START + timedelta(minutes=minute, seconds=nonce)).isoformat(),
            "scheme": scheme,
            "commitment": sha256(server),
            "server_seed": server,
            "client_seed": client,
            "nonce": nonce,
            "outcome": (game or GAMES[scheme])(server, client, nonce),
        }
        for nonce in nonces
    ]


def with_money(rows, targets=("49.5",), edge="0.01"):
    """The same dice bets, each under a target, and paid to the satoshi."""
    choices = random.Random(1)
    for row in rows:
        target, stake = (
            Decimal(choices.choice(targets)),
            Decimal(choices.randint(1000, 9999)) / 10**6,
        )
        won = Decimal(str(row["outcome"])) < target
        due = stake * 100 * (1 - Decimal(edge)) / target * won
        payout = due.quantize(Decimal("1e-8"), ROUND_FLOOR)
        row.update(condition="under", target=str(target), stake=str(stake), currency="btc")
        row["payout"] = f"{payout:f}"
    return rows


def wins(rows):
    return [row for row in rows if Decimal(row["payout"])]


def without(rows, *fields):
    return [{name: value for name, value in row.items() if name not in fields} for row in rows]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), **{"lineterminator": "\n", **dialect})
        writer.writeheader()
        writer.writerows(rows)
    return path


def kinds(report):
    return {finding.kind for finding in report.findings}
