"""Turns one block of text into typed columns, and says what is wrong with each row that fails."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from operator import not_
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine
from pfschemes._util.text import ROUNDED_NUMBER, decimal_mark, plain_name, tidy_hex
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import InputError, shown
from pfschemes.histories.blocks import Block, header_score
from pfschemes.histories.fields import (
    FIELDS,
    UNSURE_COMMITMENT,
    UNSURE_OUTCOME,
    bare_name,
    match_columns,
)
from pfschemes.histories.history import ReadOptions, SeedPair
from pfschemes.histories.numbers import UNREADABLE, read_counts
from pfschemes.histories.scheme_names import Schemes
from pfschemes.schemes.compare import Claim
from pfschemes.schemes.scheme import Scheme

_BAD_NONCE = "the nonce {} is not a whole number from 0 up, of at most 18 digits"
_NOT_UTF8 = "a seed has a character that is not UTF-8; save the file again as UTF-8"
_COUNT = re.compile(r"[0-9]{1,18}")
_NO_HASH = re.compile(r"\W*(n/?a|nan|null|none)?\W*")


def file_mark(block: Block, given: ReadOptions) -> str | None:
    """The decimal mark of a file, from its first block."""
    if given.decimal_mark:
        return given.decimal_mark
    # An outcome such as "3,17" may be a list, so amounts speak first.
    for names in (("stake", "payout", "profit", "target"), ("outcome",)):
        places = (block.places[name] for name in names if name in block.places)
        if mark := decimal_mark(cell for place in places for cell in block.sample(place)):
            return mark
    return block.mark


class Rows:
    """Reads a block. `problems` gathers why some of its rows cannot be checked."""

    def __init__(
        self, block: Block, given: ReadOptions, schemes: Schemes, mark: str | None
    ) -> None:
        self.block, self.given, self.schemes, self.mark = block, given, schemes, mark
        codes = np.zeros(len(block), np.int32)
        codes[list(block.problems)] = np.arange(len(block.problems)) + 1
        self.problems = Coded(["", *block.problems.values()], codes)

    def text(self, name: str) -> Coded[Any]:
        cells = self.block.cells(name)
        return cells.coded() if cells else Coded.repeat("", len(self.block))

    def refuse(self, reasons: Coded[str]) -> None:
        """Give each row its reason, unless that is empty or the row already has one."""
        if any(reasons.values):
            fresh = (self.problems.codes == 0) & reasons.array(bool, bool)
            codes = np.where(fresh, reasons.codes + len(self.problems.values), self.problems.codes)
            self.problems = Coded([*self.problems.values, *reasons.values], codes)

    def refuse_where(self, rows: Array, reason: str) -> None:
        if rows.any():
            self.refuse(Coded(["", reason], rows.astype(np.int32)))

    def padded(self, name: str) -> Array | None:
        cells = self.block.cells(name)
        return np.ascontiguousarray(cells.padded()) if cells else None

    def counts(self, name: str) -> Array | None:
        cells = self.block.cells(name)
        return read_counts(cells.padded(), self.mark) if cells else None

    def scheme_ids(self, games: Array | None) -> tuple[Coded[str], Coded[Doubt | None]]:
        """Each row's scheme, and any doubt that it is the right one."""
        named = games is not None and (games == UNREADABLE).any()
        game = self.text("game") if named else self.text("")
        names = combine([self.text("scheme"), self.text("site"), game], len(self.block))
        ids = names.map(lambda cells: self.schemes.id_for(*cells))
        doubts = [
            doubt(Reason.OTHER_GAME_NAMED, shown(game.strip()), scheme_id)
            if not own.strip() and self.schemes.is_other_game(scheme_id, game)
            else None
            for scheme_id, (own, _, game) in zip(ids.values, names.values, strict=True)
        ]
        return ids, Coded(doubts, ids.codes)

    def pairs(self, ids: Coded[str], noted: list[Coded[Doubt | None]]) -> Coded[SeedPair]:
        """`noted` are the doubts that other columns have raised."""
        rows = len(self.block)
        server, client = self.text("server_seed"), self.text("client_seed")
        if given := self.given.client_seed:
            salt_is_fixed = self.where(ids, lambda scheme: "client_seed" not in scheme.inputs)
            client = _either(salt_is_fixed, client, client.map(lambda seed: seed or given))
        commitment = self.text("commitment").map(_hash)
        if (on_chain := self.where(ids, lambda scheme: bool(scheme.chain))).any():
            # Where a chain game has one hash, that is its seed, whatever the column is called.
            hash_is_seed = on_chain & ~server.array(bool, bool)
            server = _either(
                on_chain, _either(hash_is_seed, commitment, server).map(tidy_hex), server
            )
            commitment = _either(hash_is_seed, self.text(""), commitment)
        self.refuse_where(_holding("\ufffd", server) | _holding("\ufffd", client), _NOT_UTF8)
        lacks_client = ~client.array(bool, bool) & self._needing("client_seed", ids)
        self.refuse_where(
            lacks_client & ~self.where(ids, _anchors_hold_salts), self._missing("client_seed")
        )
        noted = [*filter(None, [self.block.doubts]), *noted]
        noted += [Coded.repeat(found, rows) for found in self._guessed_columns()]
        for seeds in (server, client):
            if _holding("E+", seeds).any():
                rounded = seeds.array(lambda seed: bool(ROUNDED_NUMBER.fullmatch(seed)), np.int32)
                noted.insert(0, Coded([None, doubt(Reason.SEED_ROUNDED)], rounded))
        columns = [
            *(ids, server, commitment, client, self.text("account")),
            combine(noted, rows).map(lambda found: tuple(filter(None, found))),
            self.text("next_commitment").map(_hash),
            self.text("pair_bets").map(lambda text: int(text) if _COUNT.fullmatch(text) else -1),
        ]
        # As `SeedPair._make`, with no Python call for each.
        return combine(columns, rows).map(partial(tuple.__new__, SeedPair))

    def _guessed_columns(self) -> Iterator[Doubt]:
        guesses = (
            ("outcome", UNSURE_OUTCOME, Reason.OUTCOME_COLUMN_GUESSED),
            ("commitment", UNSURE_COMMITMENT, Reason.COMMITMENT_COLUMN_GUESSED),
        )
        for field, unsure, reason in guesses:
            header = self.block.header(field)
            if field not in self.given.columns and bare_name(header) == unsure:
                yield doubt(reason, shown(header), plain_name(header))

    def check_needs(self, ids: Coded[str], nonces: Array | None, claims: Coded[Claim]) -> None:
        """Refuse the rows that lack a nonce or an outcome."""
        uses_nonce = self._needing("nonce", ids)
        if nonces is not None:
            if (bad := uses_nonce & (nonces == UNREADABLE)).any():
                reasons = self.text("nonce").map(shown).map(_BAD_NONCE.format)
                self.refuse(_either(bad, reasons, self.text("")))
            uses_nonce &= nonces < 0
        self.refuse_where(uses_nonce, self._missing("nonce"))
        self.refuse_where(claims.array(not_, bool), self._missing("outcome"))
        if (header := self.block.header("outcome")) in claims.values:
            self.refuse_where(claims.codes == claims.values.index(header), "a header, not a bet")

    def where(self, ids: Coded[str], test: Callable[[Scheme], bool]) -> Array:
        return ids.map(self.schemes.get).array(
            lambda scheme: scheme is not None and test(scheme), bool
        )

    def _needing(self, name: str, ids: Coded[str]) -> Array:
        return self.where(ids, lambda scheme: name in scheme.inputs and name not in scheme.defaults)

    def _missing(self, name: str) -> str:
        if name in self.block.places:
            return f"the {name.replace('_', ' ')} is missing"
        option = " or give --client-seed" * (name == "client_seed")
        return f"there is no {name} column; name it with --column {name}=HEADER{option}"


def _hash(text: str) -> str:
    tidy = tidy_hex(text)
    return "" if len(tidy) < 8 and _NO_HASH.fullmatch(tidy) else tidy


def _anchors_hold_salts(scheme: Scheme) -> bool:
    return bool(scheme.chain and any(anchor.salt for anchor in scheme.chain.anchors))


def _either(test: Array, chosen: Coded[str], other: Coded[str]) -> Coded[str]:
    if test.all() or not test.any():
        return chosen if test[0] else other
    codes = np.where(test, chosen.codes, other.codes + len(chosen.values))
    return Coded([*chosen.values, *other.values], codes)


def _holding(text: str, column: Coded[str]) -> Array:
    if text not in "".join(column.values):
        return np.zeros(len(column), bool)
    return column.array(lambda value: text in value, bool)


_FIELDS_OF_A_HEADER = 3
_TOTALS = ("total", "totals", "sum", "grandtotal")


def non_bet_rows(
    file: str, block: Block, failed: Array, chosen: Mapping[str, str]
) -> tuple[Array, Array]:
    """Of the rows that failed as bets: those that are blank or repeat the header, and totals."""
    blank, totals = [], []
    if len(failed) and not block.from_records:
        columns = [block.column(place) for place in range(len(block.headers))]
        for row in failed.tolist():
            first = next(filter(None, (column.text(row).strip() for column in columns)), "")
            if not first.strip("-:+=") or first.startswith("```"):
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
