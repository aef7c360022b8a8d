"""Time and peak memory of `verify` as a CSV history grows. The largest file takes 2.5 GB."""

from dice_histories import history
from timing import hardware, pfschemes, print_table, run

SIZES = (100_000, 1_000_000, 10_000_000)


def rows():
    for size in SIZES:
        path = history(size, 200, "csv")
        best = min(run(pfschemes("verify", path)) for _ in range(2))
        path.unlink()
        each = best.seconds / size * 1e6
        yield f"{size:,}", f"{best.seconds:.2f} s", f"{each:.2f} µs", f"{best.megabytes:,.0f} MB"


if __name__ == "__main__":
    print(f"{hardware()}\n")
    print_table(["Rows", "Time", "A row", "Memory"], rows())
