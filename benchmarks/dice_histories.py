"""Honest dice histories with every field that `verify` checks, made without pfschemes."""

import csv
import hashlib
import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from baselines.dice import roll
from timing import scratch

_START = datetime(2026, 1, 1, tzinfo=UTC)


def bets(rows: int, pairs: int) -> Iterator[dict[str, object]]:
    chance = random.Random(rows + pairs)
    for row in range(rows):
        nonce = row % -(-rows // pairs)
        if not nonce:
            server_seed, client_seed = chance.randbytes(32).hex(), chance.randbytes(5).hex()
            commitment = hashlib.sha256(server_seed.encode()).hexdigest()
        outcome = roll(server_seed, client_seed, nonce)
        stake, target = chance.randrange(1, 500) / 100, chance.choice([9.9, 33, 49.5, 66, 90])
        yield {
            "bet_id": str(100_000_000_000 + 7 * row),
            "time": (_START + timedelta(seconds=2 * row)).isoformat().replace("+00:00", "Z"),
            "scheme": "stake/dice",
            "server_seed": server_seed,
            "commitment": commitment,
            "client_seed": client_seed,
            "nonce": nonce,
            "outcome": outcome,
            "target": target,
            "condition": "under",
            "stake": f"{stake:.8f}",
            "payout": f"{stake * 99 / target * (outcome < target):.8f}",
            "currency": "usdt",
        }


def history(rows: int, pairs: int, suffix: str) -> Path:
    """A file of `rows` bets on `pairs` seed pairs, as "csv", "jsonl" or "xlsx"."""
    path = scratch() / f"dice-{rows}-{pairs}.{suffix}"
    header, records = list(next(bets(1, 1))), bets(rows, pairs)
    if suffix == "xlsx":
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.append(header)
        for record in records:
            sheet.append(list(record.values()))
        book.save(path)
        return path
    with path.open("w", newline="") as file:
        if suffix == "jsonl":
            file.writelines(json.dumps(record) + "\n" for record in records)
        else:
            table = csv.DictWriter(file, header)
            table.writeheader()
            table.writerows(records)
    return path
