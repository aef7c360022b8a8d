"""Why some rows of a batch have no result, while the rest do."""

from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import PfschemesError


class RowError(NamedTuple):
    """The error that this row would raise if it were computed alone."""

    kind: type[PfschemesError]
    message: str

    def exception(self) -> PfschemesError:
        return self.kind(self.message)


class RowErrors:
    """The first error of each row. Nothing is stored until a row has one."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._codes: Array | None = None
        self._known: dict[RowError, int] = {}

    def mark(self, where: Array | slice | int | bool, error: RowError) -> None:
        """Give `error` to the rows that `where` selects; True selects them all."""
        hit = np.zeros(self._rows, bool)
        hit[where] = True
        if self._codes is not None:
            hit &= self._codes == 0
        if hit.any():
            if self._codes is None:
                self._codes = np.zeros(self._rows, np.int32)
            self._codes[hit] = self._known.setdefault(error, len(self._known) + 1)

    def include(self, other: "RowErrors", rows: Array) -> None:
        """Take over the errors of a smaller batch that was made of these rows."""
        for error, found in other.items():
            self.mark(rows[found], error)

    def any(self) -> bool:
        return self._codes is not None

    @property
    def mask(self) -> Array:
        """True for each row that has no result."""
        return np.zeros(self._rows, bool) if self._codes is None else self._codes != 0

    def of(self, row: int) -> RowError | None:
        if self._codes is None or not self._codes[row]:
            return None
        return list(self._known)[int(self._codes[row]) - 1]

    def raise_first(self, unless: type[PfschemesError] | None = None) -> None:
        """Raise the first error, if there is one, passing over those of the kind `unless`."""
        for error in self._known:
            if error.kind is not unless:
                raise error.exception()

    def items(self) -> list[tuple[RowError, Array]]:
        """Each error with the rows that have it."""
        return [(error, np.flatnonzero(self._codes == code)) for error, code in self._known.items()]
