"""One bet's calculation, step by step, for a player who doubts it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pfschemes.batches import Outcome
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.stream import Read
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import python_values
from pfschemes.schemes.mapping import FormulaError, formula_at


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
        if not isinstance(tiles, list) or not tiles or any(item not in tiles for item in drawn):
            raise FormulaError(("board", "tiles"), "must be a list with every item of the outcome")
        if self.per_level is None:
            columns = self.columns or math.ceil(math.sqrt(len(tiles)))
            return _cut([Tile(label, label in drawn) for label in tiles], columns)
        size = _value("per_level", self.per_level, settings)
        if not isinstance(size, int) or size < 1:
            raise FormulaError(("board", "per_level"), "must be a whole number from 1 up")
        return [[Tile(label, label in level) for label in tiles] for level in _cut(drawn, size)]


def _value(key: str, formula: Formula, settings: Mapping[str, Any]) -> Any:
    with formula_at("board", key):
        return python_values(evaluate(formula, Run(1), dict(settings)), 1)[0]


def _cut(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


_MOST_DIGESTS = 4
_MOST_READS = 8


@dataclass(frozen=True)
class DigestStep:
    cursor: int | None
    key: bytes | None
    message: bytes
    digest: bytes

    def __repr__(self) -> str:
        # The key or the message holds the server seed.
        return f"<DigestStep {self.digest.hex()}>"


@dataclass(frozen=True)
class Explanation:
    scheme: str
    commitment: str | None
    algorithm: str
    digests: dict[int, DigestStep]
    reads: list[Read]
    # The name, the formula and the value of each named step.
    steps: list[tuple[str, str, Any]]
    randint: str | None
    formula: str
    outcome: Outcome | None
    error: str | None = None
    # The rows of tiles, where the scheme has a board.
    board: list[list[Tile]] | None = None

    def lines(self) -> list[tuple[str, str]]:
        """The calculation as labelled lines, with long runs of digests and reads cut short."""
        lines = [("seed's hash", self.commitment)] if self.commitment else []
        previous_key = None
        for index, step in list(self.digests.items())[:_MOST_DIGESTS]:
            if step.key is not None and step.key != previous_key:
                lines.append(("key", show_bytes(step.key)))
            previous_key = step.key
            lines += [("message", show_bytes(step.message)), (self.algorithm, step.digest.hex())]
            reads = [read for read in self.reads if read.digest == index]
            lines += [("read", _show_read(read, step.digest)) for read in reads[:_MOST_READS]]
            if len(reads) > _MOST_READS:
                lines.append(("read", f"and {len(reads) - _MOST_READS} more from this digest"))
        if len(self.digests) > _MOST_DIGESTS:
            lines.append(("...", f"and {len(self.digests) - _MOST_DIGESTS} more digests"))
        if self.randint:
            lines.append(("randint(n)", self.randint))
        lines += [
            (name, f"{formula} = {show_outcome(value)}") for name, formula, value in self.steps
        ]
        result = f"undefined: {self.error}" if self.error else show_outcome(self.outcome)
        return [*lines, ("outcome", f"{self.formula} = {result}")]

    def as_dict(self) -> dict[str, Any]:
        return {
            "commitment": self.commitment,
            "algorithm": self.algorithm,
            "digests": [
                {
                    "cursor": step.cursor,
                    "key": None if step.key is None else show_bytes(step.key),
                    "message": show_bytes(step.message),
                    "digest": step.digest.hex(),
                }
                for step in self.digests.values()
            ],
            "reads": [read._asdict() for read in self.reads],
            "steps": [
                {"name": name, "formula": formula, "value": show_outcome(value)}
                for name, formula, value in self.steps
            ],
            "formula": self.formula,
        }


def show_outcome(outcome: Any) -> str:
    if isinstance(outcome, list | tuple):
        return "[" + ", ".join(map(show_outcome, outcome)) + "]"
    if isinstance(outcome, float) and abs(outcome) < 1e15 and round(outcome, 2) == outcome:
        return f"{outcome:.2f}"
    return str(outcome)


def show_bytes(data: bytes) -> str:
    """Text in quotes, so that its spaces show; anything else as hex."""
    text = data.decode(errors="replace")
    if text.isprintable() and "\ufffd" not in text:
        return f'"{text}"'
    return f"{data.hex()} ({len(data)} bytes, in hex)"


def _show_read(read: Read, digest: bytes) -> str:
    first, last = read.bit, read.bit + read.width - 1
    digits = f"{read.value:0{-(-read.width // 4)}x}"
    if first % 8 or read.width % 8 or read.width > 64 or last // 8 >= len(digest):
        text = f"bits {first}-{last}: {digits} = {read.value}"
    else:
        each = ", ".join(map(str, digest[first // 8 : last // 8 + 1]))
        text = f"bytes {first // 8}-{last // 8}: {digits} ({each}) = {read.value}"
    return text + ", rejected" if read.rejected else text
