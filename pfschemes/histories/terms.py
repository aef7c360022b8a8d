"""Reads the terms of each bet: its parameters, the player's choices and the target."""

import re
from collections import ChainMap
from contextlib import suppress
from operator import itemgetter
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine
from pfschemes._util.text import plain_name, read_number
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import InputError, shown
from pfschemes.histories.blocks import params_of
from pfschemes.histories.fields import FIELDS, is_known, words_of
from pfschemes.histories.history import Terms
from pfschemes.histories.numbers import without_noise
from pfschemes.histories.rows import Rows
from pfschemes.schemes.bets import read_condition
from pfschemes.schemes.compare import claim_length
from pfschemes.schemes.parameters import Parameter

# A target such as "<49.5" or "Roll over 50" states its side too.
_SIDED = re.compile(r"\s*(?P<side>[<>\u2264\u2265]=?|[A-Za-z ]{2,}?)\s*(?P<number>[\d.,]+\s*%?)\s*")
_BY_HAND = ("stopped_at", "cashed_out")


class TermColumns:
    """Finds the column of each parameter in a block. `unused` has those left over."""

    def __init__(self, rows: Rows, ids: Coded[str]) -> None:
        self._rows, self._block, self._ids = rows, rows.block, ids
        self._schemes = list(filter(None, map(rows.schemes.get, ids.values)))
        self._places: dict[str, int] = {}
        self._objects = rows.text("params").map(params_of)
        block = rows.block
        taken = {block.headers[place] for name, place in block.places.items() if name in FIELDS}
        self.unused = {
            header: place
            for place, header in enumerate(block.headers)
            if header.strip() and header not in taken
        }
        self._find_parameters()

    def _find_parameters(self) -> None:
        block, declared = self._block, self._declared()
        names = set(declared)
        if "" in self._ids.values:
            # With no scheme to say what its parameters are, any column may be one.
            names |= {header.strip().lower() for header in self.unused if not is_known(header)}
        for name in sorted(names - {"target", "condition"}):
            if (place := block.places.get(f":{plain_name(name)}")) is not None:
                self._take(name, place)
        for name, parameter in declared.items():
            # `Mines Count` and `# of mines` name it too, if they hold what it can be.
            named = (
                place for header, place in self.unused.items() if words_of(name) <= words_of(header)
            )
            fitting = [
                place
                for place in named
                if name not in self._places and self._values(parameter, place)
            ]
            if (
                len(fitting) == 1
                and name not in ("target", "condition")
                and parameter.role in ("choice", "steps")
            ):
                self._take(name, fitting[0])
        if "condition" in block.places:
            self._places["condition"] = block.places["condition"]

    def _declared(self) -> dict[str, Parameter]:
        rules = (scheme.bet.params for scheme in self._schemes if scheme.bet)
        return dict(
            ChainMap(*(dict(own) for own in (*(scheme.params for scheme in self._schemes), *rules)))
        )

    def _take(self, name: str, place: int) -> None:
        self._places[name] = place
        self.unused.pop(self._block.headers[place], None)

    def _values(self, parameter: Parameter, place: int) -> list[Any]:
        """A sample of a column as values of a parameter; empty if any cell is not one."""
        with suppress(InputError):
            return [parameter.read(cell) for cell in self._block.sample(place) if cell.strip()]
        return []

    def doubts(self) -> Coded[Doubt | None]:
        """Notes an unused column that may hold a choice which we would otherwise assume."""
        stated = {*self._places, *self._rows.given.params}
        stated.update(name for params in self._objects.values for name in params or ())
        found: dict[str, Doubt] = {}
        for scheme in self._schemes if self.unused else ():
            for name, parameter in scheme.params.items():
                bounded = parameter.enum or parameter.maximum is not None
                if name in stated or parameter.role != "choice" or not bounded:
                    continue
                assumed = [parameter.default] * len(self._block.sample(0))
                if parameter.from_length and "outcome" in self._block.places:
                    shown_claims = self._block.sample(self._block.places["outcome"])
                    assumed = [claim_length(scheme, claim.strip("()")) for claim in shown_claims]
                for header, place in self.unused.items():
                    if _may_be_stated(self._values(parameter, place), assumed):
                        found[scheme.id] = doubt(
                            Reason.COLUMN_MAY_BE_PARAMETER, shown(header), name
                        )
        return self._ids.map(found.get)

    def read(self) -> dict[str, Any]:
        """The columns `terms`, `targets` and `stops` of a `History`."""
        rows, count = self._rows, len(self._block)
        rows.refuse(
            self._objects.map(lambda own: "params is not a JSON object" if own is None else "")
        )
        given = {
            name: str(value) if isinstance(value, int | float) else value
            for name, value in rows.given.params.items()
        }

        def merged(cells: tuple[Any, ...]) -> dict[str, Any]:
            params, side, *texts = cells
            own = {
                name: text for name, text in zip(self._places, texts, strict=True) if text.strip()
            }
            return {**given, **({"condition": side} if side else {}), **own, **(params or {})}

        written = rows.text("target").map(_side_and_number)
        sides = written.map(itemgetter(0)).merged()
        columns = [self._block.column(place).coded() for place in self._places.values()]
        values = combine([self._objects, sides, *columns], count).map(merged)
        targets = self._numbers(written.map(itemgetter(1)), values, ("target",))
        stops = self._numbers(rows.text("cashed_out"), values, _BY_HAND)
        is_dice = rows.where(self._ids, lambda own: bool(own.bet and "condition" in own.bet.names))
        if (
            "multiplier" in self._block.header("target").lower()
            and "target" not in rows.given.columns
        ):
            # A dice bet's multiplier is not the roll that it must beat.
            targets = np.where(is_dice, np.nan, targets)
        stops = np.where(~is_dice & (stops >= 1), stops, np.nan)
        return {
            "terms": values.map(_frozen),
            "targets": None if np.isnan(targets).all() else targets,
            "stops": None if np.isnan(stops).all() else stops,
        }

    def _numbers(
        self, own: Coded[str], values: Coded[dict[str, Any]], names: tuple[str, ...]
    ) -> Array:
        """A number from its own column or, failing that, from among the parameters."""

        def among(terms: dict[str, Any]) -> str:
            return next((str(terms[name]) for name in names if name in terms), "")

        def number(texts: tuple[str, ...]) -> float:
            found = read_number(texts[0].strip() or texts[1], self._rows.mark)
            return np.nan if found is None else float(without_noise(found))

        return combine([own, values.map(among).merged()], len(own)).array(number, np.float64)


def _may_be_stated(values: list[Any], assumed: list[Any]) -> bool:
    """True for a column that contradicts what we assume, and is steady or mostly follows it."""
    if len(values) != len(assumed) or values == assumed or None in assumed:
        return False
    agreeing = sum(value == other for value, other in zip(values, assumed, strict=True))
    return len(set(values)) <= 1 + len(values) // 10 or 2 * agreeing >= len(values)


def _side_and_number(text: str) -> tuple[str, str]:
    if sided := _SIDED.fullmatch(text):
        side = sided["side"].replace("\u2264", "<").replace("\u2265", ">").rstrip("=")
        with suppress(InputError):
            return read_condition(side), sided["number"]
    return "", text


def _frozen(terms: dict[str, Any]) -> Terms:
    kept = ((name, value) for name, value in terms.items() if name not in ("target", *_BY_HAND))
    return tuple(
        sorted((name, tuple(value) if isinstance(value, list) else value) for name, value in kept)
    )
