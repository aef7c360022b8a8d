"""The batch digest: decides when the kernel is worth loading, and shares rows among the cores."""

import os
import threading
from collections import Counter
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pfschemes import HexRows, Pieces, in_parallel
from pfschemes_fast.layout import LANES, PieceTable, address, aligned, lane_bytes, work_bytes
from pfschemes_fast.sha2 import VARIANTS, Variant

if TYPE_CHECKING:
    from pfschemes_fast.machine_code import Kernel

_OFF_SWITCHES = ("PFSCHEMES_NO_FAST", "NUMBA_DISABLE_JIT")

# How many digests repay loading saved code; compiling code that later runs will load; and
# compiling for this run alone, where nothing can be saved.
WORTH_LOADING = 40_000
WORTH_SAVING = 500_000
WORTH_COMPILING = 2_500_000
_ROWS_FOR_A_THREAD = 65_536
_CORES = os.cpu_count() or 1

_loading = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A child must not inherit a compiler that another thread is halfway through.
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


class FastDigests:
    """A `BatchDigest` for SHA-256 and SHA-512."""

    def __init__(self) -> None:
        self._kernels: dict[str, Kernel] = {}
        self._declined: Counter[str] = Counter()
        # The size of job at which to try again for each algorithm.
        self._next_try: dict[str, float] = dict.fromkeys(VARIANTS, WORTH_LOADING)

    def __call__(
        self, algorithm: str, key: Pieces | None, message: Pieces, rows: int, job: int
    ) -> NDArray[Any] | None:
        kernel = self._kernel(algorithm, rows, job)
        return None if kernel is None else _digests(kernel, VARIANTS[algorithm], key, message, rows)

    def trails(
        self, algorithm: str, hashes: NDArray[Any], in_hex: bool, steps: int, job: int
    ) -> NDArray[Any] | None:
        """Many steps of many chains in one call, in which the kernel reads what it just wrote."""
        chains, size = hashes.shape
        kernel = self._kernel(algorithm, chains, job)
        # A row must have been written by the time that its group of lanes is read.
        if kernel is None or chains < LANES or size != VARIANTS[algorithm].digest_bytes:
            return None
        rows = steps * chains
        table = np.empty((chains + aligned(rows, LANES), size), np.uint8)
        table[:chains] = hashes
        messages = PieceTable((HexRows(table[:rows]) if in_hex else table[:rows],), rows)
        _hash_rows(kernel, VARIANTS[algorithm], None, messages, range(rows), table[chains:])
        return table[: chains + rows]

    def _kernel(self, algorithm: str, rows: int, job: int) -> "Kernel | None":
        variant = VARIANTS.get(algorithm)
        if variant is None or not rows or _turned_off():
            return None
        if algorithm not in self._kernels:
            # Many small jobs in one process repay the loading as well as one large job does.
            self._declined[algorithm] += rows
            with _loading:
                self._consider(variant, max(job, self._declined[algorithm]))
        return self._kernels.get(algorithm)

    def _consider(self, variant: Variant, job: int) -> None:
        if job < self._next_try[variant.name]:
            return
        self._next_try[variant.name] = float("inf")
        try:
            if find_spec("numba") is None:
                return
            from pfschemes_fast import machine_code

            if (kernel := machine_code.saved_kernel(variant)) is None:
                worth = WORTH_SAVING if machine_code.writable_folder() else WORTH_COMPILING
                if job < worth:
                    self._next_try[variant.name] = worth
                    return
                kernel = machine_code.new_kernel(variant)
        except ImportError:
            # As when NumPy is too new for Numba, which is then as good as absent.
            return
        self._kernels[variant.name] = kernel


def _turned_off() -> bool:
    return any(os.environ.get(name, "") not in ("", "0") for name in _OFF_SWITCHES)


def _digests(
    kernel: "Kernel", variant: Variant, key: Pieces | None, message: Pieces, rows: int
) -> NDArray[Any]:
    keys, messages = None if key is None else PieceTable(key, rows), PieceTable(message, rows)
    digests = np.empty((aligned(rows, LANES), variant.digest_bytes), np.uint8)
    threads = min(rows // _ROWS_FOR_A_THREAD, _CORES) or 1
    share = aligned(-(-rows // threads), LANES)

    def hash_share(first: int) -> None:
        _hash_rows(kernel, variant, keys, messages, range(first, min(first + share, rows)), digests)

    if threads == 1:
        hash_share(0)
    else:
        list(in_parallel(hash_share, range(0, rows, share), threads))
    return digests[:rows]


def _hash_rows(
    kernel: "Kernel",
    variant: Variant,
    keys: PieceTable | None,
    messages: PieceTable,
    rows: range,
    digests: NDArray[Any],
) -> None:
    lane = lane_bytes(max(messages.longest, keys.longest if keys else 0), variant.block_bytes)
    work = np.empty(work_bytes(lane, variant.block_bytes) + 64, np.uint8)
    tables = keys.address if keys else 0, messages.address
    kernel(*tables, rows.start, rows.stop, address(digests), aligned(address(work), 64), lane)
