"""The state of one evaluation, which the arithmetic and the functions share."""

from collections.abc import Callable

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.row_errors import RowError, RowErrors
from pfschemes.errors import DefinitionError, UndefinedOutcomeError
from pfschemes.formula import limits
from pfschemes.formula.stream import StreamColumns
from pfschemes.formula.values import Value


class Run:
    """Evaluates formulas for one batch of bets."""

    def __init__(
        self,
        rows: int,
        errors: RowErrors | None = None,
        *,
        exact: bool = False,
        source: StreamColumns | None = None,
    ) -> None:
        self.rows = rows
        self.errors = errors or RowErrors(rows)
        self.exact = exact
        self.source = source
        # The scheme's own way to choose an integer below n. It is handed the run, since holding
        # it would make a cycle, and every batch's digests would wait for the garbage collector.
        self.randint: Callable[[Run, Value], Value] | None = None
        self.operations = 0
        self.rereads: Array | int = 0
        self._active: Array | None = None

    def spend(self, operations: int) -> None:
        self.operations += operations
        if self.operations > limits.OPERATIONS:
            raise DefinitionError(
                f"one bet takes more than the limit of {limits.OPERATIONS:,} operations"
            )

    def active(self, where: Array | bool) -> Array:
        """Those of these rows that take the branch now being evaluated."""
        mask = np.broadcast_to(where, self.rows)
        return mask if self._active is None else mask & self._active

    def undefined(self, where: Array | bool, reason: str) -> None:
        if where.any() if isinstance(where, np.ndarray) else where:
            self.errors.mark(self.active(where), RowError(UndefinedOutcomeError, reason))

    def branch(self, taken: Array, compute: Callable[[], Value]) -> Value:
        """Evaluate on all rows, but let only the rows that take the branch become undefined."""
        outer, self._active = self._active, self.active(taken)
        try:
            return compute()
        finally:
            self._active = outer
