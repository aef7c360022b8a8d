"""The cost of each operation, so that one limit on their total bounds both time and memory.

The unit is one pass over a column of small numbers. No cost depends on the number of rows.
"""

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.errors import DefinitionError
from pfschemes.formula import limits
from pfschemes.formula.run import Run
from pfschemes.formula.values import Joined, Value, is_wide, magnitude

# A pass in which Python itself visits each row.
ROW_BY_ROW = 8
OUTCOME_ITEM = 8
ROUNDING = 100
SIGNIFICANT_DIGITS = 1_000
# A column costs this many times what one shared value does.
_ROWS = 128


def wide_arithmetic(bits: int, column: bool, times: int = 1) -> int:
    """Multiplying or dividing integers of this width, which takes quadratic time."""
    cost = times * (ROW_BY_ROW + bits // 64 + bits * bits // 40_000)
    return cost if column else cost // _ROWS


def read(bits: int) -> int:
    return 4 if bits < 64 else 2 * ROW_BY_ROW + bits // 16


def rejection(bits: int, below: Value) -> int:
    """A read with rejection, priced by the expected number of repeats."""
    repeats = (1 << bits) // below - 1 if isinstance(below, int) and below > 0 else 0
    return ROW_BY_ROW * (4 + min(max(repeats, 0), limits.REREADS))


def visit(value: Value) -> int:
    """A pass over each distinct value of a column, such as to compare it as text."""
    if isinstance(value, Coded):
        return 2 * ROW_BY_ROW if isinstance(value, Joined) else 1 + len(value.values) // 8
    if is_wide(value):
        return wide_arithmetic(magnitude(value).bit_length(), True, times=2)
    return 2 * ROW_BY_ROW if isinstance(value, np.ndarray) else 0


def charge_for_size(run: Run, value: Value) -> None:
    """Charge for a result's size when written out. A list that it holds twice counts twice."""
    longest: dict[int, int] = {}
    level = [value]
    for _ in range(limits.LIST_DEPTH + 1):
        inner: list[Value] = []
        for item in level:
            if isinstance(item, list | dict):
                run.spend(1 + len(item) // 4)
                inner += item if isinstance(item, list) else [*item, *item.values()]
            elif isinstance(item, Coded):
                if id(item.values) not in longest:
                    run.spend(visit(item))
                    longest[id(item.values)] = max(map(len, map(str, item.values)))
                run.spend(longest[id(item.values)] // 4)
            elif isinstance(item, str):
                run.spend(len(item) // 4)
            elif is_wide(item) or (isinstance(item, int) and item.bit_length() > 64):
                run.spend(wide_arithmetic(magnitude(item).bit_length(), True))
        if not inner:
            return
        level = inner
    raise DefinitionError(f"lists are nested deeper than the limit of {limits.LIST_DEPTH}")
