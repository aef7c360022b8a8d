"""Walks whole chains: to make checkpoints, to check them, and to recover every game's hash."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.progress import Progress, no_progress
from pfschemes.chains.checkpoints import SPACING, Checkpoints, write_checkpoints
from pfschemes.chains.known import KnownChain
from pfschemes.chains.walk import Place
from pfschemes.errors import InputError

# Enough hashes for their results to be computed on every core.
_BLOCK_ROWS = 2**18


class BrokenCheckpointsError(InputError):
    """A checkpoint does not lead to the one below it."""

    def __init__(self, chain: KnownChain, index: int) -> None:
        low, high = (chain.checkpoints.steps(it) for it in (index - 1, index))
        super().__init__(
            f"the checkpoints of {chain.anchor.hash} are wrong: the hash at {high:,} steps does "
            f"not lead to the one at {low:,}; delete the file, and save it again"
        )


def save_checkpoints(place: Place, folder: Path, progress: Progress = no_progress) -> Path:
    """Walk every link from a place to its anchor, and keep the checkpoints in a scheme folder."""
    link = place.chains[0].link
    hashes, steps = [bytes.fromhex(place.hash)], place.steps
    while steps:
        at, taken = link.walk(hashes[-1], steps % SPACING or SPACING)
        hashes.append(at)
        steps -= taken
        progress("making checkpoints", place.steps - steps, place.steps)
    if hashes[-1].hex() != place.anchor.hash:
        raise InputError(f"the present checkpoints of {place.anchor.hash} are wrong; delete them")
    return write_checkpoints(Checkpoints(link.rule, hashes[::-1], place.steps), folder)


def check_checkpoints(chain: KnownChain, progress: Progress = no_progress) -> None:
    """Hash every link up to the last checkpoint. Raises `BrokenCheckpointsError`."""
    links, done = chain.checkpoints.links, 0
    for steps, _ in all_hashes(chain, 1, links, job=links):
        done += len(steps)
        progress("checking links", done, links)


def all_hashes(chain: KnownChain, first: int, last: int, job: int) -> Iterator[tuple[Array, Array]]:
    """Blocks of steps and their hashes, from `first` to `last` steps up, in no order.

    Segment `i` runs from checkpoint `i` down to just above checkpoint `i - 1`. Whole segments are
    walked side by side, and each must arrive at the checkpoint below it.
    """
    checkpoints, link = chain.checkpoints, chain.link
    whole = []
    for index in range(1, len(checkpoints.hashes)):
        below, top = checkpoints.steps(index - 1), checkpoints.steps(index)
        if first <= below + 1 and top <= last and top - below == checkpoints.spacing:
            whole.append(index)
        elif first <= top and below < last:
            *hashes, end = link.trail(checkpoints.hashes[index], top - below + 1)
            if end != checkpoints.hashes[index - 1]:
                raise BrokenCheckpointsError(chain, index)
            steps = np.arange(top, below, -1)
            wanted = (steps >= first) & (steps <= last)
            yield steps[wanted], link.table(hashes)[wanted]
    if whole:
        yield from _side_by_side(chain, whole, job)


def _side_by_side(
    chain: KnownChain, segments: list[int], job: int
) -> Iterator[tuple[Array, Array]]:
    checkpoints, link = chain.checkpoints, chain.link
    at = link.table([checkpoints.hashes[index] for index in segments])
    tops = np.array(segments) * checkpoints.spacing
    depth = max(_BLOCK_ROWS // len(segments), 1)
    for start in range(0, checkpoints.spacing, depth):
        downs = np.arange(start, min(start + depth, checkpoints.spacing))
        block, at = np.split(link.trails(at, len(downs), job), [-len(segments)])
        yield (tops - downs[:, None]).ravel(), block
    for index, end in zip(segments, at, strict=True):
        if end.tobytes() != checkpoints.hashes[index - 1]:
            raise BrokenCheckpointsError(chain, index)
