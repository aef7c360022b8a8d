"""The inputs of many bets, as columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.errors import InputError, MissingExtraError, PluginError, UndefinedOutcomeError
from pfschemes.formula.values import python_values, take_rows
from pfschemes.schemes.protocols import Bet, HexRows
from pfschemes.troubles import Trouble, Troubles

T = TypeVar("T")

# The errors that belong to one bet, and leave the rest of its batch alone.
ROW_ERRORS = (InputError, MissingExtraError, PluginError, UndefinedOutcomeError)


@dataclass(frozen=True)
class Batch:
    """Bets of one scheme. Each input is one value for all rows, or a column.

    A parameter that a formula names must be one value; any other may be a column. Server seeds
    of one length need no Python object each: give `HexRows`, or their text as an array of uint8
    with a row for each.
    """

    rows: int
    server_seed: str | Coded[str] | HexRows | Array = field(repr=False)
    client_seed: str | Coded[str] | None = None
    nonce: int | Array | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    # How many bets the whole job has, which tells a batch digest whether it is worth loading.
    # 0 keeps to hashlib, as any result that would accuse a site must.
    job: int = 0

    def take(self, rows: Array | slice) -> "Batch":
        return replace(
            self,
            rows=len(range(self.rows)[rows]) if isinstance(rows, slice) else len(rows),
            server_seed=take_column(self.server_seed, rows),
            client_seed=take_column(self.client_seed, rows),
            nonce=take_column(self.nonce, rows),
            params={name: take_column(value, rows) for name, value in self.params.items()},
        )


def take_column(value: Any, rows: Array | slice) -> Any:
    """Some rows of a column. A value that all rows share stays as it is."""
    if isinstance(value, HexRows):
        return value.take(rows)
    return take_rows(value, rows) if isinstance(value, np.ndarray | Coded) else value


def split_rows(table: Array) -> list[bytes]:
    """Each row of an array of uint8, as bytes."""
    rows, width = table.shape
    return np.ascontiguousarray(table).view(f"V{width}")[:, 0].tolist() if width else [b""] * rows


class Inputs:
    """A batch while it is computed: its values by name, and the rows that have gone wrong."""

    def __init__(self, batch: Batch, constants: Mapping[str, Any]) -> None:
        self.batch = batch
        self.rows = batch.rows
        self.constants = constants
        self.troubles = Troubles(batch.rows)
        self.names: dict[str, Any] = {
            **constants,
            **batch.params,
            "server_seed": batch.server_seed,
            "client_seed": batch.client_seed,
            "nonce": batch.nonce,
        }
        # Each template field as bytes, so that a bet's later digests need not encode it again.
        self.encoded: dict[tuple[str, ...], Any] = {}
        # How many digests each bet has needed so far, and the longest text that went into one.
        self.digests = 1
        self.longest_text = 0
        # True once a batch digest has stood in for hashlib.
        self.accelerated = False
        self._bets: list[Bet] | None = None

    @property
    def bets(self) -> list[Bet]:
        """The batch bet by bet, for the parts that are functions of one."""
        if self._bets is None:
            batch = self.batch
            seeds = [self.each(v) for v in (batch.server_seed, batch.client_seed, batch.nonce)]
            params = {name: self.each(value) for name, value in batch.params.items()}
            self._bets = [
                Bet(server, client, nonce, {k: v[row] for k, v in params.items()}, self.constants)
                for row, (server, client, nonce) in enumerate(zip(*seeds, strict=True))
            ]
        return self._bets

    def each(self, value: Any) -> list[Any]:
        """A value or a column, as a list with an item for each row."""
        if isinstance(value, HexRows):
            return value.tolist()
        if isinstance(value, np.ndarray) and value.ndim == 2:
            return [text.decode(errors="replace") for text in split_rows(value)]
        return [value] * self.rows if isinstance(value, list) else python_values(value, self.rows)

    def for_each_row(self, compute: Callable[[int], T]) -> list[T | None]:
        """`compute(row)` for each row that has no trouble yet. An error becomes its trouble."""
        results: list[T | None] = [None] * self.rows
        failed: dict[Trouble, list[int]] = {}
        for row in np.flatnonzero(~self.troubles.mask).tolist():
            try:
                results[row] = compute(row)
            except ROW_ERRORS as error:
                failed.setdefault(self.trouble(error, row), []).append(row)
        for trouble, rows in failed.items():
            self.troubles.mark(np.array(rows), trouble)
        return results

    def trouble(self, error: Exception, row: int) -> Trouble:
        """A row's error, less its server seed, which a plugin's exception may quote."""
        seeds, message = self.batch.server_seed, str(error)
        seed = seeds if isinstance(seeds, str) else seeds[row]
        if isinstance(seed, np.ndarray):
            seed = seed.tobytes().decode(errors="replace")
        if len(seed) >= 8:
            message = message.replace(seed, "<server seed>")
        kind = next(kind for kind in ROW_ERRORS if isinstance(error, kind))
        return Trouble(kind, message)
