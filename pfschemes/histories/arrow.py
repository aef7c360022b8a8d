"""Reads large, regular chunks of CSV straight into columns, with no Python object for a cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view
from pyarrow import csv

from pfschemes._util.columns import Array, Coded
from pfschemes.histories.blocks import MAX_SHORT_CELL, Block
from pfschemes.schemes.compare import Claim

# These are parsed as bytes; every other column is coded as it is read.
ALL_DIFFERENT = ("bet_id", "time", "nonce", "stake", "payout")


@dataclass(frozen=True)
class ArrowCells:
    array: Any

    def coded(self) -> Coded[Claim]:
        array = self.array
        if not pa.types.is_dictionary(array.type):
            array = array.dictionary_encode()
        codes = np.frombuffer(array.indices.buffers()[1], np.int32, len(array))
        return Coded(array.dictionary.to_pylist(), codes)

    def padded(self) -> Array:
        if pa.types.is_dictionary(self.array.type):
            return ArrowCells(self.array.dictionary).padded()[self.coded().codes]
        _, offsets, data = self.array.buffers()
        ends = np.frombuffer(offsets, np.int32, len(self.array) + 1)
        lengths = np.diff(ends)
        width = min(max(int(lengths.max()), 1), MAX_SHORT_CELL)
        text = np.frombuffer(data or b"", np.uint8, ends[-1])
        if lengths.min() == lengths.max() == width:
            return text.view(f"S{width}").copy()
        cells = sliding_window_view(np.concatenate([text, np.zeros(width, np.uint8)]), width)[
            ends[:-1]
        ]
        cells *= np.arange(width, dtype=np.int32) < lengths[:, None]
        padded: Array = cells.view(f"S{width}")[:, 0]
        return padded

    def text(self, row: int) -> str:
        return str(self.array[row].as_py())


def regular_block(
    text: str,
    headers: Sequence[str],
    separator: str,
    places: Mapping[str, int],
    before: int,
    **more: Any,
) -> Block | None:
    """The block, if each line is exactly one row with all its cells; else None."""
    data = text.encode()
    if b'"' in data and data.count(b'"') % 2:
        return None
    plain = {places[name] for name in ALL_DIFFERENT if name in places}
    coded = pa.dictionary(pa.int32(), pa.string())
    types = {str(place): pa.string() if place in plain else coded for place in range(len(headers))}
    try:
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(column_types=types, check_utf8=False),
        )
    except pa.ArrowInvalid:
        # A row has another width than the header.
        return None
    rows = table.num_rows
    if b'"' in data and rows != data.count(b"\n") + (data[-1:] != b"\n"):
        return None
    columns = [
        ArrowCells(column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())
        for column in table.columns
    ]
    return Block(headers, places, columns.__getitem__, np.arange(rows) + before + 1, **more)
