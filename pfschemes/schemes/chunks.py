"""Cuts a long job into chunks that bound its memory, and spreads them over the cores."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pfschemes._util.parallel import in_parallel, usable_cores
from pfschemes.batches import Outcomes

# The first chunk is small, because it is what shows how much memory a bet takes.
_SMALLEST = 256
_LARGEST = 32_768
# A chunk's rows times one bet's `cells` stay below this.
_CELLS = 2**25
# Python runs between NumPy's calls, one thread at a time, so more threads would only queue.
_MOST_THREADS = 8


class Chunk(NamedTuple):
    outcomes: Outcomes
    # A measure of the memory that one bet took.
    cells: int
    # True if a batch digest did the hashing, without the GIL, and no part was called bet by bet.
    suits_threads: bool = False


def in_chunks(rows: int, compute: Callable[[slice], Chunk]) -> Iterator[Outcomes]:
    """The outcomes of all the rows, in order. `compute` may be called from several threads."""
    done, size, threads = 0, _SMALLEST, 1
    while done < rows and threads == 1:
        chunk = compute(slice(done, done + size))
        done += size
        size = min(max(_CELLS // max(chunk.cells, 1), _SMALLEST), _LARGEST)
        if chunk.suits_threads and rows - done > size:
            threads = min(usable_cores(), _MOST_THREADS)
        yield chunk.outcomes
    if done < rows:
        # glibc returns each chunk's memory to the system, only to fault it in again for the next,
        # until it has seen a block this large freed (see M_MMAP_THRESHOLD in mallopt). That costs
        # `analyze` of plinko more than its margin over the target of 30 times Node's speed.
        np.empty(30 * 2**20, np.uint8)
        parts = (slice(start, start + size) for start in range(done, rows, size))
        yield from (chunk.outcomes for chunk in in_parallel(compute, parts, threads))
