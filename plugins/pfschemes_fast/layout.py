"""How a key or a message is handed to the kernel: as a table of addresses.

The kernel checks no bounds, so all that it may read or write is sized here.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pfschemes import Coded, HexRows, Pieces

# This many rows are hashed side by side.
LANES = 16
# The kernel copies this many bytes at a time, and so reads and writes past the end of a piece.
CHUNK = 32
# The kernel keeps its states and blocks in this many areas, each of half a block for each lane.
WORK_AREAS = 9

# A table is the number of pieces, whether any varies by row, and then four numbers for each:
#   FIXED, address, bytes from one row to the next, length
#   HEX, the same
#   DECIMAL, address of 64-bit integers, -, -
#   RAGGED, address, address of each row's offset, address of each row's length
FIXED, HEX, DECIMAL, RAGGED = range(4)
_MOST_DIGITS = 20


def address(array: NDArray[Any]) -> int:
    return array.ctypes.data


class PieceTable:
    """Pieces in the form that the kernel reads. It keeps alive the memory that it points to."""

    def __init__(self, pieces: Pieces, rows: int) -> None:
        self._kept: list[NDArray[Any]] = []
        # The most bytes that one row can come to.
        self.longest = 0
        columns = [piece for piece in pieces if not isinstance(piece, bytes)]
        if any(len(column) != rows for column in columns):
            raise ValueError(f"expected columns of {rows} rows")
        numbers = [len(pieces), bool(columns)]
        for piece in pieces:
            numbers += self._describe(piece)
        self.address = self._keep(numbers, np.int64)

    def _describe(self, piece: Any) -> tuple[int, int, int, int]:
        if isinstance(piece, bytes):
            self.longest += len(piece)
            return FIXED, self._keep_bytes(piece), 0, len(piece)
        if isinstance(piece, Coded):
            return self._ragged(piece)
        if isinstance(piece, HexRows):
            self.longest += 2 * piece.raw.shape[1]
            return HEX, *self._rows(piece.raw)
        if piece.ndim == 2:
            self.longest += piece.shape[1]
            return FIXED, *self._rows(piece)
        self.longest += _MOST_DIGITS
        return DECIMAL, self._keep(piece, np.int64), 0, 0

    def _rows(self, rows: NDArray[Any]) -> tuple[int, int, int]:
        width = rows.shape[1]
        if width % CHUNK:
            return self._keep_bytes(rows.tobytes()), width, width
        return self._keep(rows, np.uint8), width, width

    def _ragged(self, column: Coded[bytes]) -> tuple[int, int, int, int]:
        lengths = np.fromiter(map(len, column.values), np.int64, len(column.values))
        offsets = np.cumsum(lengths) - lengths
        self.longest += int(lengths.max())
        return (
            RAGGED,
            self._keep_bytes(b"".join(column.values)),
            self._keep(offsets.take(column.codes), np.int64),
            self._keep(lengths.take(column.codes), np.int64),
        )

    def _keep_bytes(self, data: bytes) -> int:
        return self._keep(np.frombuffer(data + bytes(CHUNK), np.uint8), np.uint8)

    def _keep(self, values: Any, dtype: type) -> int:
        self._kept.append(np.ascontiguousarray(values, dtype))
        return address(self._kept[-1])


def lane_bytes(longest: int, block: int) -> int:
    """The room for one row: its text, its padding, and what is written past them."""
    return (longest // block + 3) * block


def work_bytes(lane: int, block: int) -> int:
    """The room for one thread: its lanes of text, and the areas."""
    return LANES * (lane + WORK_AREAS * block // 2)


def aligned(number: int, unit: int) -> int:
    return -(-number // unit) * unit
