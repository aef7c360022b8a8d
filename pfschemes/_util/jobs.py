"""Long work: its progress, and its threads. Where none can start, the work is done in turn."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import repeat
from typing import TypeAlias, TypeVar

# Called with what is being done, the amount done, and the total where it is known.
Progress: TypeAlias = Callable[[str, int, int | None], None]


def no_progress(task: str, done: int, total: int | None) -> None:
    """The default: report nothing."""


T = TypeVar("T")
U = TypeVar("U")


def in_parallel(
    work: Callable[[T], U], items: Iterable[T], threads: int, ahead: int | None = None
) -> Iterator[U]:
    """`map(work, items)` on other threads, which keep up to `ahead` results ready and no more.

    No thread outlives the iteration, so the process stays safe to fork.
    """
    if not _threads_can_start():
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads, "pfschemes")
    pending: deque[Future[U]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > (ahead or 2 * threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def prefetched(blocks: Iterator[T], ahead: int) -> Iterator[T]:
    """The same blocks, made in another thread up to `ahead` before they are asked for."""
    for block in in_parallel(lambda _: next(blocks, None), repeat(None), 1, ahead):
        if block is None:
            return
        yield block


@cache
def _threads_can_start() -> bool:
    probe = threading.Thread()
    try:
        probe.start()
    except RuntimeError:
        return False
    probe.join()
    return True


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
