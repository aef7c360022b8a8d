"""Turns one block of text into typed columns, and says what is wrong with each row that fails."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from operator import not_
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine
from pfschemes._util.text import decimal_mark, plain_name, read_number, tidy_hex
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import InputError, shown
from pfschemes.histories.blocks import Block, header_score, params_of
from pfschemes.histories.fields import FIELDS, UNSURE_OUTCOME, is_known, match_columns, unit_of
from pfschemes.histories.history import ReadOptions, SeedPair, Terms
from pfschemes.histories.numbers import UNREADABLE, read_counts, without_noise
from pfschemes.histories.scheme_names import Schemes, parameter_names
from pfschemes.schemes.compare import Claim
from pfschemes.schemes.scheme import Scheme

_SAMPLE_ROWS = 40
_BAD_NONCE = "the nonce {} is not a whole number from 0 up, of at most 18 digits"
_NOT_UTF8 = "a seed has a character that is not UTF-8; save the file again as UTF-8"
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


def file_mark(block: Block, given: ReadOptions) -> str | None:
    """The decimal mark of a file, from its first block."""
    if given.decimal_mark:
        return given.decimal_mark
    rows = np.linspace(0, len(block) - 1, min(len(block), _SAMPLE_ROWS)).astype(int).tolist()
    # An outcome such as "3,17" may be a list, so amounts speak first.
    for names in (("stake", "payout", "target"), ("outcome",)):
        columns = filter(None, map(block.cells, names))
        if mark := decimal_mark(cells.text(row) for cells in columns for row in rows):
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

    def pairs(self, ids: Coded[str], scheme_doubts: Coded[Doubt | None]) -> Coded[SeedPair]:
        server, client = self.text("server_seed"), self.text("client_seed")
        if given := self.given.client_seed:
            salt_is_fixed = self._where(ids, lambda scheme: "client_seed" not in scheme.inputs)
            client = _either(salt_is_fixed, client, client.map(lambda seed: seed or given))
        commitment = self.text("commitment").map(str.strip).map(str.lower)
        if (on_chain := self._where(ids, lambda scheme: bool(scheme.chain))).any():
            # A chain game's "hash" column is its seed, and hex has no place for white space.
            hashes = _either(server.array(bool, bool), server, commitment)
            hashes = hashes.map(tidy_hex)
            server, commitment = (
                _either(on_chain, hashes, server),
                _either(on_chain, self.text(""), commitment),
            )
        self.refuse_where(_holding("\ufffd", server) | _holding("\ufffd", client), _NOT_UTF8)
        lacks_client = ~client.array(bool, bool) & self._needing("client_seed", ids)
        self.refuse_where(lacks_client, self._missing("client_seed"))
        rows = len(self.block)
        noted = [scheme_doubts, Coded.repeat(self._unsure_outcome(), rows)]
        if self.block.doubts:
            noted.insert(0, self.block.doubts)
        for seeds in (server, client):
            if _holding("E+", seeds).any():
                rounded = seeds.array(lambda seed: bool(_ROUNDED.fullmatch(seed)), bool)
                noted.insert(0, Coded([None, doubt(Reason.SEED_ROUNDED)], rounded.astype(np.int32)))
        doubts = combine(noted, rows).map(lambda found: tuple(filter(None, found)))
        columns = [ids, server, commitment, client, self.text("account"), doubts]
        # As `SeedPair._make`, with no Python call for each.
        return combine(columns, len(self.block)).map(partial(tuple.__new__, SeedPair))

    def _unsure_outcome(self) -> Doubt | None:
        header = self._header("outcome")
        if "outcome" in self.given.columns or not plain_name(header).startswith(UNSURE_OUTCOME):
            return None
        return doubt(Reason.OUTCOME_COLUMN_GUESSED, shown(header), plain_name(header))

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
        if (header := self._header("outcome")) in claims.values:
            self.refuse_where(claims.codes == claims.values.index(header), "a header, not a bet")

    def _where(self, ids: Coded[str], test: Callable[[Scheme], bool]) -> Array:
        return ids.map(self.schemes.get).array(
            lambda scheme: scheme is not None and test(scheme), bool
        )

    def _needing(self, name: str, ids: Coded[str]) -> Array:
        return self._where(
            ids, lambda scheme: name in scheme.inputs and name not in scheme.defaults
        )

    def _missing(self, name: str) -> str:
        if name in self.block.places:
            return f"the {name.replace('_', ' ')} is missing"
        option = " or give --client-seed" * (name == "client_seed")
        return f"there is no {name} column; name it with --column {name}=HEADER{option}"

    def terms(self, ids: Coded[str]) -> tuple[Coded[Terms], Array | None]:
        """Each row's parameters and choices, and apart from them its target."""
        rows = len(self.block)
        columns = self._parameters(ids)
        objects = self.text("params").map(params_of)
        self.refuse(
            objects.map(lambda params: "params is not a JSON object" if params is None else "")
        )
        given = {
            name: str(value) if isinstance(value, int | float) else value
            for name, value in self.given.params.items()
        }

        def merged(cells: tuple[Any, ...]) -> dict[str, Any]:
            texts = zip(columns, cells[1:], strict=True)
            own = {name: text for name, text in texts if text.strip()}
            return {**given, **own, **(cells[0] or {})}

        values = combine([objects, *columns.values()], rows).map(merged)
        among_terms = values.map(lambda terms: str(terms.get("target", ""))).merged()
        targets = combine([self.text("target"), among_terms], rows)
        numbers = targets.array(
            lambda texts: self._target(texts[0].strip() or texts[1]), np.float64
        )
        numbers = self._targets_in_effect(numbers, ids)
        terms = values.map(
            lambda terms: tuple(sorted((k, _frozen(v)) for k, v in terms.items() if k != "target"))
        )
        return terms, None if np.isnan(numbers).all() else numbers

    def _targets_in_effect(self, targets: Array, ids: Coded[str]) -> Array:
        is_dice = self._where(
            ids, lambda scheme: scheme.bet is not None and "condition" in scheme.bet.names
        )
        if "multiplier" in self._header("target").lower() and "target" not in self.given.columns:
            # A dice bet's multiplier is not the roll that it must beat.
            targets = np.where(is_dice, np.nan, targets)
        if self.block.cells("cashed_out"):
            # In crash, a player may stop by hand before the target.
            stops = self.text("cashed_out").array(self._target, np.float64)
            targets = np.where(~is_dice & (stops >= 1) & (stops < targets), stops, targets)
        return targets

    def _header(self, name: str) -> str:
        return self.block.headers[self.block.places[name]] if name in self.block.places else ""

    def payout_in_other_unit(self) -> str:
        """Why the headers say that stakes and payouts cannot be compared; empty if they do not."""
        stake, payout = self._header("stake"), self._header("payout")
        if unit_of(payout) == "x" or len({unit_of(stake), unit_of(payout)} - {""}) > 1:
            return f"{shown(payout)} is not in the unit of the stake"
        return ""

    def _parameters(self, ids: Coded[str]) -> dict[str, Coded[Any]]:
        """The column of each parameter that has one in this block."""
        names = {"condition"}
        for name in ids.values:
            if scheme := self.schemes.get(name):
                names |= parameter_names(scheme) - {"target"}
            elif not name:
                names |= {
                    header.strip().lower()
                    for header in self.block.headers
                    if header and not is_known(header)
                }
        keys = {name: f":{plain_name(name)}" for name in sorted(names)} | {"condition": "condition"}
        return {name: self.text(key) for name, key in keys.items() if key in self.block.places}

    def _target(self, text: str) -> float:
        number = read_number(text, self.mark)
        return np.nan if number is None else float(without_noise(number))


def _either(test: Array, chosen: Coded[str], other: Coded[str]) -> Coded[str]:
    if test.all() or not test.any():
        return chosen if test[0] else other
    codes = np.where(test, chosen.codes, other.codes + len(chosen.values))
    return Coded([*chosen.values, *other.values], codes)


def _holding(text: str, column: Coded[str]) -> Array:
    if text not in "".join(column.values):
        return np.zeros(len(column), bool)
    return column.array(lambda value: text in value, bool)


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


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
