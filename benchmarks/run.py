"""Times each interface of pfschemes against a baseline, as whole processes side by side.

    python benchmarks/run.py                 everything
    python benchmarks/run.py csv roll        some jobs; --help lists them
    python benchmarks/run.py --scale 0.1     smaller jobs, for a quick look

Needs the `test` extra, a C compiler with OpenSSL's headers, and Node.
"""

import argparse
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from dice_histories import history
from timing import (
    HERE,
    Command,
    compile_c,
    hardware,
    pfschemes,
    print_table,
    python,
    run,
    side_by_side,
)

SEEDS = ("5c1d" * 16, "my-client-seed")
SEED_OPTIONS = ("--server-seed", SEEDS[0], "--client-seed", SEEDS[1])
PLAIN = HERE / "baselines" / "dice.py"
# These have baselines and tables of their own.
SCRIPTS = ("chains", "identify", "house", "lua", "web", "scaling")


class Race(NamedTuple):
    title: str
    ours: Command
    rival: str
    theirs: Command
    # The least speed, as a multiple of the baseline's, that the project aims for.
    target: float | None = None
    repeats: int = 3


def dice(bits: int, target: float, rounds: int) -> Race:
    return Race(
        f"`analyze --rounds`, {rounds:,} SHA-{bits} dice",
        pfschemes("analyze", f"dicesim/dice-sha{bits}", "--rounds", rounds),
        "C, OpenSSL, pre-keyed, one core",
        [compile_c(HERE / "baselines" / "dice.c"), bits, *SEEDS, rounds],
        target,
        repeats=2,
    )


def game(name: str, title: str, scheme: Command, rounds: int) -> Race:
    return Race(
        f"`analyze --rounds`, {rounds:,} {title}",
        pfschemes("analyze", *scheme, "--rounds", rounds),
        "Node, `createHmac`",
        ["node", HERE / "baselines" / "games.js", name, *SEEDS, rounds],
        30,
        repeats=2,
    )


def verify(suffix: str, pairs: int | None, target: float | None, rows: int) -> Race:
    path = history(rows, pairs or rows, suffix)
    seeds = f"{pairs} seed pairs" if pairs else "a new seed on each"
    return Race(
        f"`verify`, all checks, {rows:,} rows of {suffix}, {seeds}",
        pfschemes("verify", path),
        "`hmac.new`, rolls only",
        python(PLAIN, "recompute", path),
        target,
    )


def start_up(title: str, command: Command) -> Race:
    return Race(title, command, "`import numpy`", python("-c", "import numpy"), 1 / 3, repeats=15)


def api(title: str, code: str, target: float | None, count: int) -> Race:
    setup = "import os, pfschemes; dice = pfschemes.get_scheme('stake/dice')"
    return Race(
        title.format(f"{count:,}"),
        python("-c", f"{setup}; seeds, nonces = {SEEDS}, range({count}); {code}"),
        "`hmac.new`",
        python(PLAIN, "range", *SEEDS, count),
        target,
    )


def pipe(count: int) -> Race:
    return Race(
        f"`roll --count {count}` to a pipe",
        pfschemes("roll", "stake/dice", *SEED_OPTIONS, "--count", count),
        "`hmac.new`",
        python(PLAIN, "print", *SEEDS, count),
    )


_PLINKO = ("stake/plinko", "-p", "rows=16", "-p", "risk=high")
_RANGE = "dice.roll_range(*seeds, nonces).array()"
_NO_FAST = "os.environ['PFSCHEMES_NO_FAST'] = '1'"
_EACH = "[dice.roll(*seeds, nonce) for nonce in {}]"

# Each job, with its full size.
JOBS: dict[str, tuple[Callable[[int], Race], int]] = {
    "sha256": (partial(dice, 256, 2.5), 200_000_000),
    "sha512": (partial(dice, 512, 4), 100_000_000),
    "plinko": (partial(game, "plinko", "16-row plinko", _PLINKO), 10_000_000),
    "mines": (partial(game, "mines", "3 mines", ("stake/mines", "-p", "mines=3")), 20_000_000),
    "deck": (partial(game, "deck", "52-card shuffles", (HERE / "deck.yaml",)), 3_000_000),
    "csv": (partial(verify, "csv", 200, 2), 1_000_000),
    "jsonl": (partial(verify, "jsonl", 200, None), 1_000_000),
    "xlsx": (partial(verify, "xlsx", 200, None), 100_000),
    "seeds": (partial(verify, "csv", None, None), 300_000),
    "roll": (lambda _: start_up("one `roll`", pfschemes("roll", "stake/dice", *SEED_OPTIONS)), 1),
    "small": (
        lambda _: start_up("`verify`, 100 bets", pfschemes("verify", history(100, 2, "csv"))),
        1,
    ),
    "pipe": (pipe, 3_000_000),
    "range": (partial(api, "`roll_range`, {} dice", _RANGE, 2), 5_000_000),
    "hashlib": (
        partial(api, "`roll_range`, {} dice, no Numba", f"{_NO_FAST}; {_RANGE}", 2),
        5_000_000,
    ),
    "loop": (
        partial(api, "`Scheme.roll`, {} nonces in turn", _EACH.format("nonces"), None),
        500_000,
    ),
    "single": (
        partial(api, "`Scheme.roll`, {} unrelated bets", _EACH.format("nonces[::-1]"), None),
        50_000,
    ),
}


def results(names: list[str], scale: float, repeats: int | None) -> Iterator[list[str]]:
    for name in names:
        prepare, size = JOBS[name]
        race = prepare(max(round(size * scale), 1))
        ours, theirs = side_by_side(race.ours, race.theirs, repeats=repeats or race.repeats)
        speed = theirs.seconds / ours.seconds
        verdict = (
            race.target and f"{_ratio(race.target)}: {'met' if speed >= race.target else 'MISSED'}"
        )
        yield [
            race.title,
            f"{ours.seconds:.3f} s, {ours.megabytes:.0f} MB",
            race.rival,
            f"{theirs.seconds:.3f} s",
            _ratio(speed),
            verdict or "",
        ]


def _ratio(speed: float) -> str:
    return f"{speed:.1f}x as fast" if speed >= 1 else f"{1 / speed:.1f}x as long"


def main() -> None:
    known = [*JOBS, *SCRIPTS]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(known))
    parser.add_argument("--scale", type=float, default=1, help="a factor for the jobs' sizes")
    parser.add_argument("--repeats", type=int, help="how many times to run each process")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(known):
        parser.error(f"unknown job: {', '.join(sorted(unknown))}")
    chosen = options.jobs or known

    print(f"Hardware: {hardware()}. Each time is the best of several runs.\n")
    # Like bytecode, the fast digests are compiled once for an installation.
    for bits in (256, 512):
        run(pfschemes("roll", f"dicesim/dice-sha{bits}", *SEED_OPTIONS, "--count", 1_000_000))
    if names := [name for name in chosen if name in JOBS]:
        header = ["job", "pfschemes", "baseline", "its time", "ratio", "target"]
        print_table(header, results(names, options.scale, options.repeats))
    for script in (name for name in chosen if name in SCRIPTS):
        print(f"\n`python benchmarks/{script}.py`\n", flush=True)
        subprocess.run(python(HERE / f"{script}.py"), check=True)


if __name__ == "__main__":
    main()
