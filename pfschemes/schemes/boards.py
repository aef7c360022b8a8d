"""Lays an outcome out on its game's board, for drawing. No check depends on it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import python_values
from pfschemes.schemes.mappings import FormulaError, formula_at
from pfschemes.schemes.protocols import Outcome
from pfschemes.troubles import Troubles


class Tile(NamedTuple):
    label: Any
    drawn: bool


@dataclass(frozen=True)
class Board:
    tiles: Formula
    columns: int | None
    per_level: Formula | None

    @property
    def names(self) -> frozenset[str]:
        return self.tiles.names | (self.per_level.names if self.per_level else frozenset())

    def rows(self, outcome: Outcome | None, settings: Mapping[str, Any]) -> list[list[Tile]]:
        drawn = outcome if isinstance(outcome, list) else [outcome]
        tiles = _value("tiles", self.tiles, settings)
        if not isinstance(tiles, list) or not tiles or any(it not in tiles for it in drawn):
            raise FormulaError(("board", "tiles"), "must be a list with every item of the outcome")
        if self.per_level is None:
            columns = self.columns or math.ceil(math.sqrt(len(tiles)))
            return _cut([Tile(it, it in drawn) for it in tiles], columns)
        size = _value("per_level", self.per_level, settings)
        if not isinstance(size, int) or size < 1:
            raise FormulaError(("board", "per_level"), "must be a whole number from 1 up")
        return [[Tile(it, it in level) for it in tiles] for level in _cut(drawn, size)]


def _value(key: str, formula: Formula, settings: Mapping[str, Any]) -> Any:
    with formula_at("board", key):
        return python_values(evaluate(formula, Run(1, Troubles(1)), dict(settings)), 1)[0]


def _cut(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
