"""How often the two statistical checks of `verify` raise an alarm on honest histories.

Usage: python benchmarks/false_alarms.py [HISTORIES]

Each history has real digests from a seed of its own, 300 dice bets of which a tenth are left out
at random, and a player who chooses each target by the bet before. In every second history the
player also stops, and audits, on being far enough behind.
"""

import hashlib
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from timing import print_table

import pfschemes
from pfschemes.audit.luck import FALSE_ALARMS

SCHEME = "dicesim/dice-sha512"
BETS = 300
LEVELS = (0.01, 0.001, 0.0001, FALSE_ALARMS)
KINDS = ("unlucky-seeds", "skipped-wins")


def honest_history(number):
    seed = hashlib.sha256(b"%d" % number).hexdigest()
    rolls = pfschemes.get_scheme(SCHEME).roll_range(seed, "player", range(BETS))
    kept = np.random.default_rng(number).random(BETS) > 0.1
    target, behind = 49.5, 0.0
    for nonce, roll in enumerate(rolls):
        if kept[nonce]:
            yield {"server_seed": seed, "nonce": nonce, "outcome": roll, "target": target}
        behind += target / 100 - (roll < target)
        if number % 2 and behind > 25:
            return
        target = 10 if roll < target else 49.5 if nonce % 3 else 80


def p_values(number):
    report = pfschemes.verify(
        honest_history(number), scheme=SCHEME, client_seed="player", params={"condition": "under"}
    )
    found = {test.kind: test.p_value for test in report.statistics}
    return [found.get(kind, 1.0) for kind in KINDS]


def main(histories):
    with ProcessPoolExecutor() as pool:
        found = np.array(list(pool.map(p_values, range(histories), chunksize=200)))
    rows = [["a true p-value", *(f"{histories / 2 * level:,.1f}" for level in LEVELS)]]
    for place, kind in enumerate(KINDS):
        for stops, player in enumerate(("plays on", "stops when behind")):
            counts = ((found[stops::2, place] < level).sum() for level in LEVELS)
            rows.append([f"`{kind}`, the player {player}", *map(str, counts)])
    levels = [f"p < {level:g}" for level in LEVELS]
    print_table([f"of {histories // 2:,} honest histories each", *levels], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
