"""Sets up the process for the `pfschemes` command, before anything heavy is imported."""

import gc
import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    # NumPy's and SciPy's BLAS would each start threads that spin on the cores, and get no work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and histories make millions of small objects, and next to no cycles among them.
    gc.set_threshold(500_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    from pfschemes.cli.main import run

    code = run()
    # Spares the exit a last search of every object for cycles.
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
