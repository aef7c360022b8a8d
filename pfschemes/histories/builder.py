"""Gathers blocks into a `History`, in columns that grow without a second copy."""

from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any, Generic, TypeVar

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.jobs import Progress
from pfschemes.histories.blocks import Block
from pfschemes.histories.history import History, Ids, ReadOptions
from pfschemes.histories.money import AMOUNT_COLUMNS, read_money
from pfschemes.histories.numbers import ABSENT, Amounts
from pfschemes.histories.rows import Rows, file_mark, non_bet_rows
from pfschemes.histories.scheme_names import Schemes
from pfschemes.histories.terms import TermColumns
from pfschemes.histories.times import TimeReader
from pfschemes.schemes.compare import Claim, claim_number

H = TypeVar("H", bound=Hashable)


class GrowingArray:
    """Takes no memory for as long as every row has the `absent` value."""

    def __init__(self, dtype: Any, absent: float = 0) -> None:
        self._absent = np.array(absent, dtype)
        self._data = bytearray()
        self._rows = 0

    def add(self, rows: int, values: Array | None) -> None:
        if values is not None:
            self._fill()
            self._data += np.ascontiguousarray(values, self._absent.dtype).data
        self._rows += rows

    def done(self) -> Array:
        if not self._data:
            return np.broadcast_to(self._absent, self._rows)
        self._fill()
        return np.frombuffer(self._data, self._absent.dtype)

    def _fill(self) -> None:
        self._data += self._absent.tobytes() * (
            self._rows - len(self._data) // self._absent.itemsize
        )


class GrowingCoded(Generic[H]):
    """Equal values share a code, unless they were added under different tags."""

    def __init__(self) -> None:
        self.tags: list[Any] = []
        self._values: list[H] = []
        self._places: dict[Any, dict[H, int]] = {}
        self._codes = GrowingArray(np.int32)

    def add(self, rows: int, column: Coded[H], tag: Any = None) -> None:
        places = self._places.setdefault(tag, {})
        start, before = len(self._values), len(places)
        # One pass is enough where all are new, as when each row has a seed of its own.
        table = np.fromiter(map(places.setdefault, column.values, count(start)), np.int32)
        fresh = column.values
        if len(places) - before < len(fresh):
            fresh = Coded(fresh, np.flatnonzero(table == np.arange(len(table)) + start)).tolist()
            places.update(zip(fresh, count(start)))
            table = np.fromiter(map(places.__getitem__, column.values), np.int32)
        self._values += fresh
        self.tags += [tag] * len(fresh)
        self._codes.add(rows, table[column.codes] if table.any() else None)

    def done(self) -> Coded[H]:
        return Coded(self._values, self._codes.done())


class GrowingAmounts:
    def __init__(self) -> None:
        self._values = GrowingArray(np.float64, np.nan)
        self._places = GrowingArray(np.int8, ABSENT)
        self._scientific = GrowingArray(bool)
        self._long: dict[int, Any] = {}
        self._rows = 0

    def add(self, rows: int, amounts: Amounts | None) -> None:
        self._values.add(rows, amounts.values if amounts else None)
        self._places.add(rows, amounts.places if amounts else None)
        self._scientific.add(
            rows, amounts.scientific if amounts and amounts.scientific.any() else None
        )
        self._long.update(
            {self._rows + row: amount for row, amount in (amounts.long if amounts else {}).items()}
        )
        self._rows += rows

    def done(self) -> Amounts:
        return Amounts(
            self._values.done(), self._places.done(), self._scientific.done(), self._long
        )


NO_SCHEME = "it names no scheme; give one with --scheme (see: pfschemes list)"


def _narrowed(nonces: Array) -> Array:
    """Half the memory, with room left for a correction."""
    return nonces.astype(np.int32) if nonces.flags.writeable and nonces.max() < 2**30 else nonces


class GrowingIds:
    def __init__(self) -> None:
        self._starts, self._blocks = [0], list[Array | None]()

    def add(self, rows: int, ids: Array | None) -> None:
        self._starts.append(self._starts[-1] + rows)
        self._blocks.append(ids)

    def done(self) -> Ids:
        return Ids(np.array(self._starts), self._blocks)


class HistoryBuilder:
    def __init__(self, given: ReadOptions, schemes: Schemes, needs_scheme: bool) -> None:
        self.given, self.schemes, self.needs_scheme = given, schemes, needs_scheme
        self.rows = 0
        self.notes: list[str] = []
        self.headers: set[str] = set()
        self._names_schemes = False
        self._scheme_ids: set[str] = set()
        self._unfinished: dict[int, str] = {}
        self._unused: dict[str, dict[str, None]] = {}
        self._claims = GrowingCoded[Claim]()
        # The other columns of the `History`, by its names for them.
        self._columns: dict[str, Any] = {
            **{
                name: GrowingCoded()
                for name in ("files", "pairs", "terms", "currencies", "problems", "sheets")
            },
            **{name: GrowingArray(np.int64, ABSENT) for name in ("nonces", "games")},
            **{name: GrowingArray(np.float64, np.nan) for name in ("times", "targets", "stops")},
            **{name: GrowingAmounts() for name in AMOUNT_COLUMNS.values()},
            **{name: GrowingCoded() for name in ("statuses", "money_problems")},
            "lines": GrowingArray(np.int32),
            "ids": GrowingIds(),
        }

    def add_file(self, name: str, blocks: Iterable[Block], progress: Progress) -> None:
        times, mark, start = TimeReader(), None, self.rows
        for block in blocks:
            mark = mark or file_mark(block, self.given)
            self.headers.update(block.headers)
            self._names_schemes |= "scheme" in block.places
            self._add(name, Rows(block, self.given, self.schemes, mark), times)
            done = self.rows - start
            total = round(done / block.share_read) if block.share_read < 1 else None
            progress(f"reading {name}", done, total)
        if times.doubt:
            self.notes.append(
                f"{name}: {times.doubt}. Checks on the order of bets left such rows out."
            )

    def _add(self, name: str, rows: Rows, times: TimeReader) -> None:
        block = rows.block
        nonces, games, claims = rows.counts("nonce"), rows.counts("game"), rows.text("outcome")
        ids, scheme_doubts = rows.scheme_ids(games)
        if self.needs_scheme:
            rows.refuse(ids.map(lambda name: "" if name else NO_SCHEME))
        terms = TermColumns(rows, ids)
        pairs = rows.pairs(ids, [scheme_doubts, terms.doubts()])
        rows.check_needs(ids, nonces, claims)
        columns: dict[str, Any] = {
            "files": Coded.repeat(name, len(block)),
            "sheets": Coded.repeat(block.sheet, len(block)),
            "lines": block.lines,
            "pairs": pairs,
            "nonces": nonces,
            "games": games,
            **terms.read(),
            **read_money(block, rows.mark, terms.unused),
            "problems": rows.problems,
            "times": rows.padded("time"),
            "ids": rows.padded("bet_id"),
        }
        self._scheme_ids.update(ids.values)
        self._unused.setdefault(name, {}).update(dict.fromkeys(terms.unused))
        failed = np.flatnonzero(rows.problems.codes)
        blank, totals = non_bet_rows(name, block, failed, self.given.columns)
        self.notes += [
            f"{name}:{line}: a row of totals, not a bet." for line in block.lines[totals]
        ]
        kept = np.delete(np.arange(len(block)), np.concatenate([blank, totals]))
        if not len(kept):
            return
        for column, values in columns.items():
            if values is not None and len(kept) < len(block):
                values = values.take(kept)
            if values is not None and column == "times":
                values = times.read(values)
            self._columns[column].add(
                len(kept), values.compact() if isinstance(values, Coded) else values
            )
        self._claims.add(len(kept), claims.take(kept), tag=rows.mark)
        self.rows += len(kept)
        if block.unfinished and kept[-1] == len(block) - 1:
            for field in ("outcome", "payout", "profit", "multiplier"):
                if block.places.get(field) == len(block.headers) - 1:
                    self._unfinished.setdefault(self.rows - 1, field)

    def done(self) -> History:
        claims = self._claims.done()
        columns = {name: column.done() for name, column in self._columns.items()}
        columns["nonces"] = _narrowed(columns["nonces"])
        return History(
            **columns,
            claims=claims,
            claim_numbers=np.array(list(map(claim_number, claims.values, self._claims.tags))),
            schemes=self.schemes.known,
            unknown_schemes=self.schemes.unknown,
            unfinished=self._unfinished,
            given_scheme=self.schemes.default.id if self.schemes.default else None,
            schemes_as_read=frozenset(self._scheme_ids),
            unused_columns={
                name: list(headers) for name, headers in self._unused.items() if headers
            },
            names_schemes=self._names_schemes,
            notes=self.notes,
        )
