"""Bets a second through `House`, beside bare SQLite inserts of the same durability.

Both commit every row, with a write-ahead log and `synchronous = FULL`. The folder decides what a
commit costs, so give one on the disk that matters: `python benchmarks/house.py [FOLDER]`.
"""

import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from timing import hardware, print_table

from pfschemes import House

TURNS, BETS_A_TURN = 10, 500
OVER = {"target": 50.5, "condition": "over"}
chance = random.Random(1)

# The scheme, the number of players, and the options of bet number n.
CASES = {
    "dice": ("stake/dice", 1, lambda n: {}),
    "dice, SHA-512": ("primedice/dice", 1, lambda n: {}),
    "dice, with bet ids": ("stake/dice", 1, lambda n: {"bet_id": f"bet-{n:08}"}),
    "dice, 100 players": ("stake/dice", 100, lambda n: {}),
    "dice, settled, changing stakes": (
        "stake/dice",
        1,
        lambda n: {"params": OVER, "stake": 2 ** (n % 9)},
    ),
    "dice, settled, a new target each bet": (
        "stake/dice",
        1,
        lambda n: {"params": {**OVER, "target": chance.randrange(200, 9800) / 100}, "stake": 1},
    ),
    "dice, a new client seed each bet": ("stake/dice", 1, lambda n: {"client_seed": f"seed-{n}"}),
    "plinko": ("stake/plinko", 1, lambda n: {"params": {"rows": 16, "risk": "high"}}),
    "mines, 1 to 5 of them": ("stake/mines", 1, lambda n: {"params": {"mines": 1 + n % 5}}),
    "a whole deck": ("stake/video-poker", 1, lambda n: {}),
    "keno, by a Python plugin": ("bcgame/keno", 1, lambda n: {}),
}


def bare_database(path):
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
        "CREATE TABLE bets (client_seed TEXT, nonce INTEGER, outcome REAL)"
    )
    return closing(connection)


def measure(folder, scheme, players, options):
    """The two rates. They take turns, so that both meet the same noise."""
    ours = theirs = 0.0
    with House(folder / "house.db", scheme) as house, bare_database(folder / "bare.db") as bare:
        names = [house.open(f"player-{number}").player for number in range(players)]
        for turn in range(TURNS):
            numbers = range(turn * BETS_A_TURN, (turn + 1) * BETS_A_TURN)
            bets = [
                {"client_seed": "lucky", "player": names[n % players], **options(n)}
                for n in numbers
            ]
            start = time.perf_counter()
            for bet in bets:
                house.bet(**bet)
            middle = time.perf_counter()
            for number in numbers:
                bare.execute("INSERT INTO bets VALUES (?, ?, ?)", ("lucky", number, 49.5))
            ours += middle - start
            theirs += time.perf_counter() - middle
    return TURNS * BETS_A_TURN / ours, TURNS * BETS_A_TURN / theirs


def rows(parent):
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            ours, theirs = measure(Path(folder), *case)
        yield name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"


if __name__ == "__main__":
    print(f"{hardware()}, SQLite {sqlite3.sqlite_version}\n")
    header = ["Bets", "House, a second", "Bare inserts, a second", "Ratio (goal: 0.5)"]
    print_table(header, rows(sys.argv[1] if sys.argv[1:] else None))
