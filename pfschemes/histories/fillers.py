"""Finds the rows of a table that are no bets at all: blanks, repeated headers and totals."""

from collections.abc import Mapping

import numpy as np

from pfschemes.columns import Array
from pfschemes.errors import InputError
from pfschemes.histories.blocks import Block, header_score
from pfschemes.histories.fields import FIELDS, match_columns, plain_name

_FIELDS_OF_A_HEADER = 3
_TOTALS = ("total", "totals", "sum", "grandtotal")


def find_fillers(
    file: str, block: Block, failed: Array, chosen: Mapping[str, str]
) -> tuple[Array, Array]:
    """Of the rows that failed as bets: those that are blank or repeat the header, and totals."""
    blank, totals = [], []
    if len(failed) and not block.from_records:
        columns = [block.column(place) for place in range(len(block.headers))]
        for row in failed.tolist():
            first = next(filter(None, (column.text(row).strip() for column in columns)), "")
            if not first or first.startswith("```"):
                blank.append(row)
            elif plain_name(first) in _TOTALS:
                totals.append(row)
            elif not any(column.text(row)[:1].isdigit() for column in columns):
                cells = [column.text(row).strip("\ufeff") for column in columns]
                blank += [row] * _is_header(cells, block, chosen, f"{file}:{block.lines[row]}")
    return np.array(blank, np.int64), np.array(totals, np.int64)


def _is_header(cells: list[str], block: Block, chosen: Mapping[str, str], place: str) -> bool:
    """True for the header again, as where two exports were joined."""
    if cells == block.headers:
        return True
    if header_score(cells, chosen) < _FIELDS_OF_A_HEADER:
        return False
    own = match_columns(cells, chosen)
    if any(own.get(name) != column for name, column in block.places.items() if name in FIELDS):
        raise InputError(
            f"{place}: a second header has other columns than the first; "
            "save each table as a file of its own"
        )
    return True
