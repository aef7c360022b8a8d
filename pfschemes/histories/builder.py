"""Gathers blocks into a `History`."""

from collections.abc import Iterable

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.histories.blocks import Block
from pfschemes.histories.decimals import ABSENT, Amounts, read_amounts
from pfschemes.histories.fillers import find_fillers
from pfschemes.histories.given import Given
from pfschemes.histories.history import History, Ids, Setup, Terms
from pfschemes.histories.naming import Schemes
from pfschemes.histories.rows import Rows, file_mark
from pfschemes.histories.storage import GrowingAmounts, GrowingArray, GrowingCoded
from pfschemes.histories.times import TimeReader
from pfschemes.progress import Progress
from pfschemes.schemes.claims import Claim, claim_number

NO_SCHEME = "it names no scheme; give one with --scheme (see: pfschemes list)"


def _narrowed(nonces: Array) -> Array:
    """Half the memory, with room left for a correction."""
    return nonces.astype(np.int32) if nonces.flags.writeable and nonces.max() < 2**30 else nonces


class HistoryBuilder:
    def __init__(self, given: Given, schemes: Schemes, needs_scheme: bool) -> None:
        self.given, self.schemes, self.needs_scheme = given, schemes, needs_scheme
        self.rows = 0
        self._names_schemes = False
        self.notes: list[str] = []
        self.headers: set[str] = set()
        self._files, self._currencies = GrowingCoded[str](), GrowingCoded[str]()
        self._problems = GrowingCoded[str]()
        self._setups, self._terms = GrowingCoded[Setup](), GrowingCoded[Terms]()
        self._claims = GrowingCoded[Claim]()
        self._lines = GrowingArray(np.int32)
        self._nonces, self._games = GrowingArray(np.int64, ABSENT), GrowingArray(np.int64, ABSENT)
        self._times, self._targets = (
            GrowingArray(np.float64, np.nan),
            GrowingArray(np.float64, np.nan),
        )
        self._stakes, self._payouts = GrowingAmounts(), GrowingAmounts()
        self._id_starts: list[int] = []
        self._id_blocks: list[Array | None] = []
        self._unfinished: dict[int, str] = {}

    def add_file(self, name: str, blocks: Iterable[Block], progress: Progress) -> None:
        times, mark, start = TimeReader(), None, self.rows
        for block in blocks:
            mark = mark or file_mark(block, self.given)
            self.headers.update(block.headers)
            self._names_schemes |= "scheme" in block.places
            self._add(name, Rows.of(block, self.given, self.schemes, mark), times)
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
        setups = rows.setups(ids, scheme_doubts)
        rows.check_needs(ids, nonces, claims)
        terms, targets = rows.terms(ids)
        failed = np.flatnonzero(rows.problems.codes)
        blank, totals = find_fillers(name, block, failed, self.given.columns)
        self.notes += [
            f"{name}:{line}: a row of totals, not a bet." for line in block.lines[totals]
        ]
        if other_unit := rows.payout_in_other_unit():
            self.notes.append(f"{name}: stakes were left out, as {other_unit}.")
        kept = np.delete(np.arange(len(block)), np.concatenate([blank, totals]))
        count = len(kept)
        if not count:
            return
        keep = kept if count < len(block) else slice(None)

        def short(field: str) -> Array | None:
            cells = block.cells(field)
            return np.ascontiguousarray(cells.padded()[keep]) if cells else None

        def amounts(field: str) -> Amounts | None:
            cells = short(field)
            return None if cells is None else read_amounts(cells, rows.mark)

        self._files.add(Coded.repeat(name, count))
        self._lines.add(count, block.lines[keep])
        self._setups.add(setups.take(keep).compact())
        self._claims.add(claims.take(keep), tag=rows.mark)
        self._terms.add(terms.take(keep))
        self._currencies.add(rows.text("currency").take(keep).map(lambda it: it.strip().lower()))
        self._problems.add(rows.problems.take(keep).compact())
        for store, values in (
            (self._nonces, nonces),
            (self._games, games),
            (self._targets, targets),
        ):
            store.add(count, None if values is None else values[keep])
        moments = short("time")
        self._times.add(count, None if moments is None else times.read(moments))
        self._stakes.add(count, None if other_unit else amounts("stake"))
        self._payouts.add(count, amounts("payout"))
        self._id_starts.append(self.rows)
        self._id_blocks.append(short("bet_id"))
        self.rows += count
        if block.unfinished and kept[-1] == len(block) - 1:
            last = [
                it for it in ("outcome", "payout") if block.places.get(it) == len(block.headers) - 1
            ]
            self._unfinished.update(zip([self.rows - 1], last, strict=False))

    def done(self) -> History:
        claims = self._claims.done()
        return History(
            files=self._files.done(),
            lines=self._lines.done(),
            setups=self._setups.done(),
            nonces=_narrowed(self._nonces.done()),
            games=self._games.done(),
            times=self._times.done(),
            claims=claims,
            claim_numbers=np.array(list(map(claim_number, claims.values, self._claims.tags))),
            terms=self._terms.done(),
            targets=self._targets.done(),
            currencies=self._currencies.done(),
            stakes=self._stakes.done(),
            payouts=self._payouts.done(),
            ids=Ids(np.array(self._id_starts), self._id_blocks),
            problems=self._problems.done(),
            schemes=self.schemes.known,
            unknown_schemes=self.schemes.unknown,
            unfinished=self._unfinished,
            names_schemes=self._names_schemes,
            notes=self.notes,
        )
