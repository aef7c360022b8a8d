"""What a script may use. All but the processor's time is counted alike on every machine."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

SCRIPT_BYTES = 2**20
LUA_MEMORY = 256 * 2**20
PRINTED_LINES, PRINTED_BYTES, LINE_BYTES = 10_000, 2**20, 2_000

# A script starts with a store of instructions and of seconds, which each bet tops up. So a
# loop that never bets ends soon, and the longest run takes time in proportion to its bets.
INSTRUCTIONS, INSTRUCTIONS_A_BET = 400_000_000, 200_000
SECONDS, SECONDS_A_BET = 10.0, 0.005
# Each run of many counts as this many bets more, for its top level.
BETS_A_RUN = 100

_PROCESS_MEMORY = 2 * 2**30


class Allowance:
    """What is left of the instructions and of the processor's time."""

    def __init__(self) -> None:
        self.instructions = INSTRUCTIONS
        self._deadline = time.process_time() + SECONDS

    def earn(self, bets: int) -> None:
        self.instructions = min(self.instructions + bets * INSTRUCTIONS_A_BET, INSTRUCTIONS)
        self._deadline = min(self._deadline + bets * SECONDS_A_BET, time.process_time() + SECONDS)

    def watch(self, overdue: Callable[[], object]) -> None:
        """Call `overdue` from another thread when time is up.

        One instruction can take years, if it matches a pattern. Time on the processor is
        counted, so that a busy machine fails no run.
        """

        def wait() -> None:
            while (left := self._deadline - time.process_time()) > 0:
                time.sleep(left)
            overdue()

        threading.Thread(target=wait, daemon=True).start()


def confine_process() -> None:
    """A second fence, where the system has one: no writing to files, and bounded memory."""
    if os.name != "posix":
        return
    import resource

    limits = {
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_AS: _PROCESS_MEMORY,
    }
    for kind, most in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
