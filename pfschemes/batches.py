"""The inputs and the results of many bets, as columns."""

import binascii
import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, TypeAlias, TypeVar

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowError, RowErrors
from pfschemes.errors import InputError, MissingExtraError, PluginError, UndefinedOutcomeError
from pfschemes.formula.values import Joined, python_values, take_rows

T = TypeVar("T")

# The errors that belong to one bet, and leave the rest of its batch alone.
ROW_ERRORS = (InputError, MissingExtraError, PluginError, UndefinedOutcomeError)


Outcome: TypeAlias = int | float | str | list[int | float | str]


@dataclass(frozen=True, eq=False)
class HexRows:
    """A column of lower-case hex text, kept as the bytes that it spells: shape (rows, size).

    On a chain one digest is the next seed, and in this form it needs no conversion.
    """

    raw: Array = field(repr=False)

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, row: int) -> str:
        return str(self.raw[row].tobytes().hex())

    def take(self, rows: Array | slice) -> "HexRows":
        return HexRows(self.raw[rows])

    def tolist(self) -> list[str]:
        if not self.raw.size:
            return [""] * len(self)
        return self.raw.tobytes().hex(" ", self.raw.shape[1]).split()


# A key or a message for each bet of a batch, as pieces to run together. A piece is one of:
#   bytes                   the same in every row
#   an array (rows,)        non-negative integers, to write in decimal
#   an array (rows, width)  uint8: bytes that vary by row, all of one length
#   HexRows                 the same, to write in hex
#   Coded[bytes]            bytes that vary by row, of any lengths
Piece: TypeAlias = bytes | Array | HexRows | Coded[bytes]
Pieces: TypeAlias = tuple[Piece, ...]


def row_bytes(pieces: Pieces, rows: int) -> list[bytes]:
    """The pieces run together, row by row."""
    layout, columns = b"", []
    for piece in pieces:
        if isinstance(piece, bytes):
            layout += piece.replace(b"%", b"%%")
        else:
            layout += b"%d" if isinstance(piece, np.ndarray) and piece.ndim == 1 else b"%b"
            columns.append(_items(piece))
    if layout == b"%b":
        return columns[0]
    if len(columns) == 1:
        return [layout % value for value in columns[0]]
    return [
        layout % values for values in (zip(*columns, strict=True) if columns else repeat((), rows))
    ]


def _items(column: Array | HexRows | Coded[bytes]) -> list[Any]:
    if isinstance(column, HexRows):
        text = binascii.hexlify(column.raw.tobytes())
        column = np.frombuffer(text, np.uint8).reshape(len(column), 2 * column.raw.shape[1])
    if isinstance(column, np.ndarray) and column.ndim == 2:
        return split_rows(column)
    return list(column.tolist())


def take_pieces(pieces: Pieces, rows: Array) -> Pieces:
    return tuple(take_column(piece, rows) for piece in pieces)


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
    job: int = 0
    # Compute each digest bet by bet, as is done before a result is held against a site.
    recheck: bool = False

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


class BetColumns:
    """A batch while it is computed: its values by name, and the rows that have gone wrong."""

    def __init__(self, batch: Batch, constants: Mapping[str, Any]) -> None:
        self.batch = batch
        self.rows = batch.rows
        self.constants = constants
        self.errors = RowErrors(batch.rows)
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
        # A measure of the memory that the mapping took for one bet, which sizes the next chunk.
        self.operations = 0
        # The name, the formula and the value of each step that the mapping showed.
        self.steps: list[tuple[str, str, Any]] = []

    def __getitem__(self, name: str) -> Any:
        """A seed, the nonce, a parameter or a constant: one value for all rows, or a column."""
        return self.names[name]

    def show_step(self, name: str, formula: str, value: Any) -> None:
        """Add a line to the explanation of a bet."""
        self.steps.append((name, formula, value))

    def undefined(self, where: Array | bool, reason: str) -> None:
        """Leave the rows that `where` marks without a result."""
        self.errors.mark(where, RowError(UndefinedOutcomeError, reason))

    def each(self, value: Any) -> list[Any]:
        """A value or a column, as a list with an item for each row."""
        if isinstance(value, HexRows):
            return value.tolist()
        if isinstance(value, np.ndarray) and value.ndim == 2:
            return [text.decode(errors="replace") for text in split_rows(value)]
        return [value] * self.rows if isinstance(value, list) else python_values(value, self.rows)

    def for_each_row(self, compute: Callable[[int], T]) -> list[T | None]:
        """`compute(row)` for each row that has no error yet. What it raises becomes its error."""
        results: list[T | None] = [None] * self.rows
        failed: dict[RowError, list[int]] = {}
        for row in np.flatnonzero(~self.errors.mask).tolist():
            try:
                results[row] = compute(row)
            except ROW_ERRORS as error:
                failed.setdefault(self.row_error(error, row), []).append(row)
        for row_error, rows in failed.items():
            self.errors.mark(np.array(rows), row_error)
        return results

    def row_error(self, error: Exception, row: int) -> RowError:
        """A row's error with its server seed hidden, since a plugin's exception may quote it."""
        seeds, message = self.batch.server_seed, str(error)
        seed = seeds if isinstance(seeds, str) else seeds[row]
        if isinstance(seed, np.ndarray):
            seed = seed.tobytes().decode(errors="replace")
        if len(seed) >= 8:
            message = message.replace(seed, "<server seed>")
        kind = next(kind for kind in ROW_ERRORS if isinstance(error, kind))
        return RowError(kind, message)


@dataclass(frozen=True)
class Outcomes:
    """One result for each bet. Iterating gives plain values, with None where there is none.

    `value` is a column, or a list of columns if the outcome is a list; its rows mean nothing
    where `errors` marks them. `lengths` has the length of each innermost list.
    """

    rows: int
    value: Any
    lengths: tuple[int, ...]
    errors: RowErrors

    def __len__(self) -> int:
        return self.rows

    def __iter__(self) -> Iterator[Outcome | None]:
        return iter(self.tolist())

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    def tolist(self) -> list[Outcome | None]:
        values = python_values(self.value, self.rows)
        if self.errors.any():
            for row in np.flatnonzero(self.errors.mask).tolist():
                values[row] = None
        return values

    def array(self) -> Array:
        """The results as an array of shape (bets,) or (bets, items). Every bet must have one."""
        self.errors.raise_first()
        if not self.is_list:
            return _as_array(self.value)
        columns = [_as_array(item) for item in self.value]
        return np.stack(columns, axis=1) if columns else np.empty((self.rows, 0))

    def take(self, rows: Array) -> "Outcomes":
        errors = RowErrors(len(rows))
        for error, found in self.errors.items():
            errors.mark(np.isin(rows, found), error)
        return Outcomes(len(rows), take_rows(self.value, rows), self.lengths, errors)

    @staticmethod
    def of(results: Sequence[Any], errors: RowErrors, lengths: tuple[int, ...] = ()) -> "Outcomes":
        """From plain values, one for each row, with None where a row has an error."""
        sample = next((result for result in results if result is not None), 0)
        filled = [sample if result is None else result for result in results]
        if not isinstance(sample, list) or any(
            not isinstance(result, list) or len(result) != len(sample) for result in filled
        ):
            return Outcomes(len(filled), column_of(filled), (), errors)
        items = [column_of(column) for column in zip(*filled, strict=True)]
        return Outcomes(len(filled), items, lengths or (len(items),), errors)

    @staticmethod
    def joined(parts: Sequence["Outcomes"]) -> "Outcomes":
        """The results of several batches, end to end."""
        if len(parts) == 1:
            return parts[0]
        errors, start = RowErrors(sum(map(len, parts))), 0
        for part in parts:
            if part.errors.any():
                errors.include(part.errors, np.arange(start, start + part.rows))
            start += part.rows
        lengths = max((part.lengths for part in parts), key=len, default=())
        value = _concatenate([part.value for part in parts])
        if value is None:
            return Outcomes.of([result for part in parts for result in part], errors, lengths)
        return Outcomes(start, value, lengths, errors)


def column_of(values: Sequence[Any]) -> Any:
    """Plain values as the kind of column that holds them exactly."""
    kinds = set(map(type, values))
    if kinds <= {int}:
        fits = not values or (min(values) > -(2**63) and max(values) < 2**63)
        return np.array(values, np.int64 if fits else object)
    if kinds <= {int, float}:
        return np.array(values, np.float64)
    if list in kinds:
        return Joined(list(values), np.arange(len(values)))
    return Joined.of(values)


def _concatenate(values: list[Any]) -> Any:
    """Columns of one kind as one column; None if they differ in kind."""
    if all(isinstance(value, np.ndarray) for value in values):
        return np.concatenate(values) if values else np.empty(0)
    first = values[0]
    if all(type(value) is Coded and value.values == first.values for value in values):
        return Coded(first.values, np.concatenate([value.codes for value in values]))
    if all(isinstance(value, list) and len(value) == len(first) for value in values):
        items = [_concatenate(list(item)) for item in zip(*values, strict=True)]
        return None if any(item is None for item in items) else items
    return None


def _as_array(column: Any) -> Array:
    if isinstance(column, Coded):
        return np.fromiter(column.values, object, len(column.values))[column.codes]
    return np.asarray(column)


def with_random_seeds(bet: Batch, rows: int, entropy: bytes) -> Batch:
    """One bet many times, each on a new server seed in the form of its own."""
    [model] = BetColumns(bet, {}).each(bet.server_seed)
    text = model.encode(errors="replace")
    # Long runs of hex digits are the secret, and what stands around them belongs to the form.
    runs = list(re.finditer(rb"[0-9a-fA-F]{16,}", text)) or re.finditer(rb"[^\W_]+", text)
    secret = np.zeros(len(text), bool)
    for run in runs:
        secret[run.start() : run.end()] = True
    noise = np.frombuffer(hashlib.shake_128(entropy).digest(rows * len(text)), np.uint8)
    # Hex digits suit any scheme, whether it hashes the text or the bytes that the text spells.
    digits = np.frombuffer(b"0123456789" if text.isdigit() else b"0123456789abcdef", np.uint8)
    fresh = digits[noise.reshape(rows, -1) % len(digits)]
    seeds = np.where(secret, fresh, np.frombuffer(text, np.uint8))
    return replace(bet.take(np.zeros(rows, np.int64)), server_seed=seeds, job=rows)
