"""Finds the values that a formula means to be equally likely, and measures whether they are.

A draw that is only scaled, shifted, rounded or reduced by a modulus is meant to stay uniform, and
so is every `randint`. What a formula then makes of it, such as 1 / x or a sum, is design.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.graph import Draw, Node, NotCountableError, Step
from pfschemes.analysis.reads import Read
from pfschemes.analysis.sweep import sweep
from pfschemes.analysis.tables import Table
from pfschemes.formula import arithmetic
from pfschemes.formula.functions import numbers
from pfschemes.formula.values import is_integer

# The likeliest value may be this many times as likely as the rarest: 1,000 words for each value.
NEGLIGIBLE_RATIO = 1.001
# An end value this rare, such as the 100 of floor(word / (2**32 - 1) * 100), moves no odds.
_STRAY = 1e-7
# With this many values, a number is still raw material for a uniform choice.
_RAW_VALUES = 256
_FACES = 10
# In a die with a fault, at least this share of the values are still equally likely.
_MOSTLY = 0.9
_SHIFTS = {
    *(arithmetic.add, arithmetic.subtract, arithmetic.multiply),
    *(arithmetic.negate, arithmetic.unary_plus, numbers.float_),
}
_ROUNDINGS = {numbers.floor, numbers.round_}


class Line(NamedTuple):
    """A draw, and the operations that have kept it even."""

    draw: Draw
    steps: tuple[Step, ...]

    @property
    def cuts(self) -> list[Step]:
        """The steps that make fewer values of more."""
        return [
            step
            for step in self.steps
            if _can_cut(step)
            and not (step.primitive in _ROUNDINGS and is_integer(step.inputs[0].example))
        ]

    @property
    def shape(self) -> tuple[Any, ...]:
        """Equal for lines that differ only in which bits they read."""
        constants = (
            (step.operation, *(None if isinstance(it, Node) else it for it in step.operands))
            for step in self.steps
        )
        return type(self.draw), self.draw.size, self.draw.origin, *constants

    @property
    def spacing(self) -> float | None:
        """The gap between the values that should occur, if a first rounding of a read sets it."""
        if len(self.cuts) != 1 or not isinstance(self.draw, Read):
            return None
        cut = self.cuts[0]
        has_places = len(cut.operands) - len(cut.operation.keywords) == 2
        if cut.primitive in _ROUNDINGS and has_places:
            return float(10.0 ** -cut.operands[1])
        return 1.0 if is_integer(cut.example) else None


def line_to(node: Node) -> Line | None:
    """How the node comes from a draw, if it is meant to be uniform."""
    steps: list[Step] = []
    while isinstance(node, Step):
        if not _keeps_even(node):
            return None
        steps.append(node)
        node = node.inputs[0]
    return Line(node, tuple(reversed(steps))) if isinstance(node, Draw) else None


def lines_in(nodes: list[Node], results: list[Node]) -> list[Line]:
    """The longest even lines among these nodes, each shape once."""
    ends = [
        it
        for node in nodes
        if isinstance(node, Step) and not _keeps_even(node)
        for it in node.inputs
    ]
    lines = filter(None, map(line_to, dict.fromkeys([*results, *ends])))
    return [_while_raw(line) for line in {line.shape: line for line in lines}.values()]


def _while_raw(line: Line) -> Line:
    """Stop at a cut of a few values: turning 15 pockets into three colours is design.

    A modulus with as many faces as a die's is never that.
    """
    few = not isinstance(line.draw, Read) and line.draw.size < _RAW_VALUES
    for cut in line.cuts:
        if few and not (cut.primitive is arithmetic.remainder and abs(cut.operands[1]) >= _FACES):
            return Line(line.draw, line.steps[: line.steps.index(cut)])
        few = cut is not line.cuts[-1] and _leaves_few(line.draw, cut)
    return line


def _leaves_few(draw: Draw, cut: Step) -> bool:
    if cut.primitive is arithmetic.remainder:
        return is_integer(cut.example) and bool(abs(cut.operands[1]) < _RAW_VALUES)
    try:
        return len(sweep(draw, [cut], Table(), 8 * _RAW_VALUES)[0]) < _RAW_VALUES
    except NotCountableError:
        return False


def _keeps_even(step: Step) -> bool:
    random = [place for place, it in enumerate(step.operands) if isinstance(it, Node)]
    if step.primitive in _SHIFTS:
        return len(random) == 1
    return random == [0] and (step.primitive is arithmetic.divide or _can_cut(step))


def _can_cut(step: Step) -> bool:
    if step.primitive in _ROUNDINGS:
        # Rounding to significant digits, unlike rounding to places, leaves uneven gaps.
        return set(step.operation.keywords) <= {"ties"}
    return step.primitive in (arithmetic.floor_divide, arithmetic.remainder)


@dataclass(frozen=True)
class Evenness:
    """How uniform some values are. `lowest` and `highest` are in units of a fair share."""

    what: str
    values: int
    lowest: float
    highest: float
    # The total variation distance from uniform: the most that any bet's chance can be off.
    distance: float
    # The values that stand out, being the fewer of the likeliest and the rarest.
    odd: tuple[float, ...]
    odd_count: int
    # How likely those are beside the rest; 0 if they never occur.
    odd_ratio: float

    @property
    def biased(self) -> bool:
        return self.highest > self.lowest * NEGLIGIBLE_RATIO


def without_strays(values: Array, chances: Array) -> tuple[Array, Array]:
    stray = chances < min(_STRAY, 0.001 / len(chances))
    stray[1:-1] = False
    return values[~stray], chances[~stray]


def measure(what: str, values: Array, chances: Array, intended: int) -> Evenness:
    """Of rising values, which should have been `intended` in number."""
    intended = max(intended, len(values))
    shares = chances * intended
    missing = intended - len(values)
    lowest, highest = 0.0 if missing else float(shares.min()), float(shares.max())
    distance = float(np.abs(shares - 1).sum() + missing) / intended / 2
    if missing:
        return Evenness(what, intended, lowest, highest, distance, (), missing, 0.0)
    if highest - lowest < 1e-14:
        return Evenness(what, intended, 1.0, 1.0, 0.0, (), 0, 1.0)
    likely = shares > (lowest + highest) / 2
    odd = likely if 2 * likely.sum() <= len(likely) else ~likely
    ratio = float(shares[odd].mean() / shares[~odd].mean())
    examples = tuple(values[odd][:4].tolist())
    return Evenness(what, intended, lowest, highest, distance, examples, int(odd.sum()), ratio)


def of_piled_up(values: Array, chances: Array) -> Evenness | None:
    """For a die in which a cap or a fallback has piled chance onto a few of its values."""
    usual = np.abs(chances / np.median(chances) - 1) < NEGLIGIBLE_RATIO - 1
    if len(values) < _FACES or not _MOSTLY <= usual.mean() < 1:
        return None
    gaps = np.diff(values)
    return measure("the outcome", values, chances, 0) if np.ptp(gaps) < gaps[0] / 100 else None


def of_modulus(what: str, size: int, modulus: int) -> Evenness:
    """Of a uniform draw below `size`, reduced by a modulus too large to list its values."""
    each, extra = divmod(size, modulus)
    lowest, highest = (words * modulus / size for words in (each, each + bool(extra)))
    distance = extra * (modulus - extra) / (modulus * size)
    return Evenness(what, modulus, lowest, highest, distance, (), extra, highest / lowest)
