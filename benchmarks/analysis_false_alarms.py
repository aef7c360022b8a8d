"""How often the simulation of `analyze` calls a fair scheme biased.

Usage: python benchmarks/analysis_false_alarms.py [RUNS [ROUNDS]]

Each run simulates ROUNDS rounds through the real digests, from a seed of its own. A run's p-values
tell at once whether it would have raised an alarm at any stated rate.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from timing import print_table

import pfschemes

RATES = (0.05, 0.01, 0.001, 0.0001)
# Each bet is fixed, so that no time goes into the table of returns.
GAMES = {
    "dicesim/dice-sha256": {"target": 50, "condition": "under"},
    "bustabit/crash": {"target": 2},
    "stake/roulette": {},
    "stake/plinko": {"rows": 16, "risk": "high"},
    "stake/mines": {"mines": 3},
    "stake/keno": {},
    "stake/video-poker": {},
    "stake/diamonds": {},
}


def lowest_alarm_rate(scheme: str, rounds: int, seed: int) -> float:
    """The lowest stated rate at which this run would be called biased."""
    analysis = pfschemes.analyze(scheme, GAMES[scheme], rounds=rounds, seed=seed)
    if any(it.biased for it in analysis.evenness):
        return 0.0
    return min(test.p_value for test in analysis.tests) * len(analysis.tests)


def main() -> None:
    runs, rounds = (*map(int, sys.argv[1:]), *(1000, 50_000)[len(sys.argv) - 1 :])

    def rows():
        found = []
        with ProcessPoolExecutor() as pool:
            for number, scheme in enumerate(GAMES):
                seeds = range(number * runs, (number + 1) * runs)
                run = partial(lowest_alarm_rate, scheme, rounds)
                found.append(np.array(list(pool.map(run, seeds, chunksize=20))))
                yield row(f"`{scheme}`", found[-1])
        yield row("all", np.concatenate(found))

    def row(title: str, rates: np.ndarray) -> list[str]:
        alarms = (int((rates < rate).sum()) for rate in RATES)
        return [title, f"{len(rates):,}", *(f"{n} ({n / len(rates):.2%})" for n in alarms)]

    print(f"Alarms on fair schemes, with {rounds:,} rounds in each run.\n")
    print_table(["scheme", "runs", *(f"stated {rate:.2%}" for rate in RATES)], rows())


if __name__ == "__main__":
    main()
