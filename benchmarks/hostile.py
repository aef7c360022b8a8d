"""Times how long `roll` and `check` take to refuse each hostile scheme file of the tests."""

import runpy
from collections.abc import Iterator

from timing import HERE, pfschemes, print_table, scratch, side_by_side

FILES = runpy.run_path(str(HERE.parent / "tests" / "schemes" / "hostile.py"))["FILES"]
BETS = "--server-seed", "s", "--client-seed", "c", "--count", 5_000


def rows() -> Iterator[list[str]]:
    path = scratch() / "hostile.yaml"
    for name, text in FILES.items():
        path.write_text(text)
        roll, check = side_by_side(
            pfschemes("roll", path, *BETS), pfschemes("check", path), repeats=2, codes=(1, 2, 3)
        )
        megabytes = max(roll.megabytes, check.megabytes)
        yield [name, f"{roll.seconds:.2f} s", f"{check.seconds:.2f} s", f"{megabytes:.0f} MB"]


if __name__ == "__main__":
    print_table(["file", "`roll`, 5,000 bets", "`check`", "memory"], rows())
