"""Turns one block of text into typed columns, and says what is wrong with each row that fails."""

import operator
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from pfschemes.columns import Array, Coded, combine
from pfschemes.errors import PfschemesError, shown
from pfschemes.histories.blocks import Block, Cells, params_of
from pfschemes.histories.decimals import UNREADABLE, read_counts, without_noise
from pfschemes.histories.fields import UNSURE_OUTCOME, is_known, plain_name
from pfschemes.histories.given import Given
from pfschemes.histories.history import Setup, Terms
from pfschemes.numerals import decimal_mark, read_number
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.claims import Claim
from pfschemes.schemes.scheme import Scheme

_SAMPLE_ROWS = 40
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+")
_TOTALS = ("total", "totals", "sum", "grandtotal")


class Schemes:
    """Looks up each scheme that rows name, once."""

    def __init__(self, catalogue: Catalogue, given: str | Scheme | None) -> None:
        self._catalogue = catalogue
        self.default = catalogue.get(given) if isinstance(given, str) else given
        self.known = {self.default.id: self.default} if self.default else {}
        self.unknown: dict[str, str] = {}

    def id_for(self, scheme: str, site: str, game: str) -> str:
        """The scheme of a row that has these cells."""
        if scheme := scheme.strip():
            return scheme if "." in scheme or self._find(scheme) else scheme.lower()
        site, game = plain_name(site), re.sub(r"[\W_]+", "-", game.strip().lower())
        if not self.default:
            return f"{site}/{game}" if site and game else ""
        # An export of several games must not all be held to the one scheme that was given.
        other = f"{self.default.site}/{game}"
        fits = not game or game in self.default.id or not self._find(other)
        return self.default.id if fits else other

    def get(self, name: str) -> Scheme | None:
        return self.known[name] if self._find(name) else None

    def _find(self, name: str) -> bool:
        if name and name not in self.known and name not in self.unknown:
            try:
                self.known[name] = self._catalogue.get(name)
            except PfschemesError as error:
                self.unknown[name] = "; ".join(str(error).splitlines()[:3])
        return name in self.known


def parameter_names(scheme: Scheme) -> set[str]:
    return {*scheme.params, *(scheme.bet.params if scheme.bet else ())}


def file_mark(block: Block, given: Given) -> str | None:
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


@dataclass
class Rows:
    """Reads a block. `problems` gathers why some of its rows cannot be checked."""

    block: Block
    given: Given
    schemes: Schemes
    mark: str | None
    problems: Coded[str]

    @staticmethod
    def of(block: Block, given: Given, schemes: Schemes, mark: str | None) -> "Rows":
        codes = np.zeros(len(block), np.int32)
        codes[list(block.problems)] = np.arange(len(block.problems)) + 1
        return Rows(block, given, schemes, mark, Coded(["", *block.problems.values()], codes))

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

    def setups(self, games: Array | None) -> Coded[Setup]:
        named = games is not None and (games == UNREADABLE).any()
        game = self.text("game") if named else self.text("")
        names = combine([self.text("scheme"), self.text("site"), game], len(self.block))
        ids = names.map(lambda cells: self.schemes.id_for(*cells))
        texts = map(self.text, ("server_seed", "commitment", "client_seed", "account"))
        rows = combine([ids, *texts, self.block.doubts or self.text("")], len(self.block))
        unsure = self._unsure_outcome()
        return rows.map(lambda cells: self._setup(unsure, *cells))

    def _setup(
        self,
        unsure: str,
        name: str,
        server: str,
        commitment: str,
        client: str,
        account: str,
        doubt: str,
    ) -> Setup:
        scheme = self.schemes.get(name)
        if scheme and scheme.chain:
            # A chain game's "hash" column is its seed, and hex has no place for white space.
            server, commitment = (server or commitment).strip().lower(), ""
        if ("E+" in client or "E+" in server) and any(
            map(_ROUNDED_BY_A_SPREADSHEET.fullmatch, (client, server))
        ):
            doubt = "a spreadsheet has rounded a seed as if it were a number"
        client = client or self.given.client_seed or ""
        return Setup(name, server, commitment.strip().lower(), client, account, doubt or unsure)

    def _unsure_outcome(self) -> str:
        place = self.block.places.get("outcome")
        header = "" if place is None else self.block.headers[place]
        if "outcome" in self.given.columns or not plain_name(header).startswith(UNSURE_OUTCOME):
            return ""
        return (
            f"the column {shown(header)} was taken for the result, but may be what the bet paid; "
            f"if it is the result, add --column outcome={plain_name(header)}"
        )

    def check_needs(self, setups: Coded[Setup], nonces: Array | None, claims: Coded[Claim]) -> None:
        """Refuse the rows that lack something which their scheme needs."""
        self.refuse(setups.map(self._lacking))
        uses_nonce = setups.array(lambda setup: self._needs(setup, "nonce"), bool)
        if nonces is not None and (cells := self.block.cells("nonce")):
            if (bad := uses_nonce & (nonces == UNREADABLE)).any():
                self.refuse(_about(cells, bad, "the nonce {} is not a whole number from 0 up"))
            uses_nonce &= nonces < 0
        self.refuse_where(uses_nonce, self._missing("nonce"))
        self.refuse_where(claims.array(operator.not_, bool), self._missing("outcome"))
        header = (
            self.block.headers[self.block.places.get("outcome", 0)] if self.block.places else ""
        )
        if header in claims.values:
            self.refuse_where(claims.codes == claims.values.index(header), "a header, not a bet")

    def _needs(self, setup: Setup, name: str) -> bool:
        scheme = self.schemes.known.get(setup.scheme)
        return scheme is not None and name in scheme.inputs and name not in scheme.defaults

    def _lacking(self, setup: Setup) -> str:
        if "\ufffd" in setup.client_seed or "\ufffd" in setup.server_seed:
            return "a seed has a character that is not UTF-8; save the file again as UTF-8"
        if not setup.client_seed and self._needs(setup, "client_seed"):
            return self._missing("client_seed")
        return ""

    def _missing(self, name: str) -> str:
        if name in self.block.places:
            return f"the {name.replace('_', ' ')} is missing"
        option = " or give --client-seed" * (name == "client_seed")
        return f"there is no {name} column; name it with --column {name}=HEADER{option}"

    def terms(self, setups: Coded[Setup]) -> tuple[Coded[Terms], Array | None]:
        """Each row's parameters and choices, and apart from them its target."""
        rows = len(self.block)
        names = self._parameters(setups)
        columns = [
            self.text(name if name == "condition" else f":{plain_name(name)}") for name in names
        ]
        objects = self.text("params").map(params_of)
        self.refuse(objects.map(lambda it: "params is not a JSON object" if it is None else ""))
        given = {
            name: str(value) if isinstance(value, int | float) else value
            for name, value in self.given.params.items()
        }

        def merged(cells: tuple[Any, ...]) -> dict[str, Any]:
            own = {name: text for name, text in zip(names, cells[1:], strict=True) if text.strip()}
            return {**given, **own, **(cells[0] or {})}

        values = combine([objects, *columns], rows).map(merged)
        targets = combine([self.text("target"), Coded(*_only(values, "target"))], rows)
        numbers = targets.array(
            lambda texts: self._target(texts[0].strip() or texts[1]), np.float64
        )
        terms = values.map(
            lambda it: tuple(sorted((k, _frozen(v)) for k, v in it.items() if k != "target"))
        )
        return terms, None if np.isnan(numbers).all() else numbers

    def _parameters(self, setups: Coded[Setup]) -> list[str]:
        """The parameters that this block has a column for."""
        names = {"condition"}
        for name in {setup.scheme for setup in setups.values}:
            if scheme := self.schemes.get(name):
                names |= parameter_names(scheme) - {"target"}
            elif not name:
                names |= {
                    it.strip().lower() for it in self.block.headers if it and not is_known(it)
                }
        places = self.block.places
        return sorted(
            it for it in names if (it if it == "condition" else f":{plain_name(it)}") in places
        )

    def _target(self, text: str) -> float:
        number = read_number(text, self.mark)
        return np.nan if number is None else float(without_noise(number))

    def not_bets(self) -> tuple[Array, Array]:
        """Among the rows that failed: those that are blank or repeat the header, and totals."""
        blank, totals = [], []
        failed = np.flatnonzero(self.problems.codes)
        columns = (
            [self.block.column(place) for place in range(len(self.block.headers))]
            if len(failed)
            else []
        )
        for row in failed.tolist() if columns and not self.block.from_records else ():
            first = next(filter(None, (cells.text(row).strip() for cells in columns)), "")
            if not first or first.startswith("```") or self._is_header(columns, row):
                blank.append(row)
            elif plain_name(first) in _TOTALS:
                totals.append(row)
        return np.array(blank, np.int64), np.array(totals, np.int64)

    def _is_header(self, columns: list[Cells], row: int) -> bool:
        pairs = zip(columns, self.block.headers, strict=True)
        return all(cells.text(row).strip("\ufeff") == header for cells, header in pairs)


def _about(cells: Cells, rows: Array, message: str) -> Coded[str]:
    texts = cells.coded()
    reasons = ["", *(message.format(shown(text)) for text in texts.values)]
    return Coded(reasons, np.where(rows, texts.codes + 1, 0))


def _only(values: Coded[dict[str, Any]], name: str) -> tuple[list[str], Array]:
    texts = Coded.of(str(it.get(name, "")) for it in values.values)
    return list(texts.values), texts.codes[values.codes]


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
