"""Lets a slow source of blocks and the code that uses them run on two cores."""

from collections import deque
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")


def prefetched(blocks: Iterator[T], ahead: int) -> Iterator[T]:
    """The same blocks, made in another thread up to `ahead` before they are asked for."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1, "pfschemes") as pool:
        coming = deque(pool.submit(next, blocks, None) for _ in range(ahead))
        while (block := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, blocks, None))
            yield block
