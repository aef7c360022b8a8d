"""Times work on hash chains as whole processes, and checks each answer against its baseline's."""

import csv
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from timing import HERE, Run, compile_c, pfschemes, print_table, python, scratch, side_by_side

from pfschemes import get_scheme
from pfschemes.chains.known import chains_of
from pfschemes.chains.locate import locate
from pfschemes.chains.results import games_from

SCHEME = get_scheme("bustabit/crash-v2")
KNOWN = chains_of(SCHEME)[0].checkpoints
LATEST, ANCHOR = KNOWN.hashes[-1].hex(), KNOWN.hashes[0].hex()
BEYOND = 3_000_000
HISTORY = 1_000_000

PLAIN_WALK = """
import hashlib, sys
text = sys.argv[1]
for _ in range(int(sys.argv[2])):
    text = hashlib.sha256(text.encode()).hexdigest()
print(text)
"""
PLAIN_VERIFY = """
import csv, hashlib, hmac, math, sys
salt, previous, right = sys.argv[2].encode(), None, 0
for row in csv.DictReader(open(sys.argv[1])):
    game = row["server_seed"]
    x = int(hmac.new(salt, bytes.fromhex(game), "sha256").hexdigest()[:13], 16) / 2**52
    linked = previous in (None, game)
    right += linked and float(row["outcome"]) == max(100, math.floor(99 / (1 - x))) / 100
    previous = hashlib.sha256(game.encode()).hexdigest()
print(right)
"""


def row(job: str, ours: Run, baseline: str, theirs: Run) -> list[str]:
    times = [f"{ours.seconds:.2f} s", f"{ours.megabytes:.0f} MB", f"{theirs.seconds:.2f} s"]
    return [job, *times[:2], baseline, times[2], f"{theirs.seconds / ours.seconds:.2f}x"]


def all_results(loop: Path) -> Iterator[list[str]]:
    ours, theirs = side_by_side(
        pfschemes("chain", SCHEME.id, "--summary", "--json"),
        [loop, LATEST, KNOWN.links, SCHEME.constants["salt"]],
    )
    counts = json.loads(ours.output)["chains"][0]["counts"].values()
    assert theirs.output.split() == [ANCHOR, *map(str, counts)]
    yield row(f"all {KNOWN.links:,} results of a checkpointed chain", ours, "C, OpenSSL", theirs)


def known_range(loop: Path) -> Iterator[list[str]]:
    # Just under a checkpoint, a walk to the next is at its longest.
    game = hashlib.sha256(KNOWN.hashes[-2].hex().encode()).hexdigest()
    steps = KNOWN.steps(len(KNOWN.hashes) - 2) - 1
    yield from walk(f"placing game {steps:,}, by checkpoints", SCHEME.id, game, steps, loop)


def beyond_checkpoints(loop: Path) -> Iterator[list[str]]:
    anchor = game = hashlib.sha256(b"a chain with no checkpoints").hexdigest()
    for _ in range(BEYOND):
        anchor = hashlib.sha256(anchor.encode()).hexdigest()
    path = scratch() / "unwalked.yaml"
    chain = {"algorithm": "sha256", "anchors": [{"hash": anchor, "game": 0}]}
    path.write_text(json.dumps({"title": "Unwalked", "extends": SCHEME.id, "chain": chain}))
    yield from walk(f"a walk of {BEYOND:,} links with no checkpoints", path, game, BEYOND, loop)


def walk(job: str, scheme: object, game: str, steps: int, loop: Path) -> Iterator[list[str]]:
    ours, in_c, plain = side_by_side(
        pfschemes("chain", scheme, game, "--json"),
        [loop, game, steps],
        python("-c", PLAIN_WALK, game, steps),
    )
    found = json.loads(ours.output)
    assert found["steps"] == steps
    assert found["anchor"] == in_c.output.strip() == plain.output.strip()
    yield row(job, ours, "C, OpenSSL", in_c)
    yield row("the same", ours, "a `hashlib` loop", plain)


def long_history() -> Iterator[list[str]]:
    path = scratch() / "rounds.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["scheme", "game", "server_seed", "outcome"])
        for game in games_from(SCHEME, locate(SCHEME, LATEST), HISTORY):
            writer.writerow([game.era, game.game, game.hash, game.outcome])
    ours, theirs = side_by_side(
        pfschemes("verify", path, "--json"),
        python("-c", PLAIN_VERIFY, path, SCHEME.constants["salt"]),
    )
    assert json.loads(ours.output)["outcomes"]["matched"] == int(theirs.output) == HISTORY
    yield row(f"`verify` of {HISTORY:,} rounds", ours, "`csv` and `hmac`, no anchor", theirs)


def rows() -> Iterator[list[str]]:
    loop = compile_c(HERE / "baselines" / "chain.c")
    yield from all_results(loop)
    yield from known_range(loop)
    yield from beyond_checkpoints(loop)
    # Last, because a child's peak memory starts from this process's.
    yield from long_history()


if __name__ == "__main__":
    print_table(["job", "pfschemes", "memory", "baseline", "its time", "speed-up"], rows())
