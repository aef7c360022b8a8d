"""Finds the values that a formula means to be equally likely, and measures whether they are.

A draw that is only scaled, shifted, rounded or reduced by a modulus is meant to stay uniform, and
so is every `randint`. What a formula then makes of it, such as 1 / x or a sum, is design.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.counting import JointTable, subdivide
from pfschemes.analysis.draws import DigestRead
from pfschemes.analysis.graph import Draw, Node, NotCountableError, Step, substituted
from pfschemes.formula import arithmetic
from pfschemes.formula.functions import numbers
from pfschemes.formula.values import Value, is_integer

# The likeliest value may be this many times as likely as the rarest: 1,000 words for each value.
NEGLIGIBLE_RATIO = 1.001
# An end value this rare, such as the 100 of floor(word / (2**32 - 1) * 100), moves no odds.
_RARE_END = 1e-7
# Reducing this many values or more is meant to give a uniform choice. Grouping fewer is design.
_MANY_VALUES = 256
_FACES = 10
# In a die with a fault, at least this share of the values are still equally likely.
_MOSTLY = 0.9
_SHIFTS = {
    *(arithmetic.add, arithmetic.subtract, arithmetic.multiply),
    *(arithmetic.negate, arithmetic.unary_plus, numbers.float_),
}
_ROUNDINGS = {numbers.floor, numbers.round_}


class UniformPath(NamedTuple):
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
        """Equal for paths that differ only in which bits they read."""
        constants = (
            (step.operation, *substituted(step.operands, lambda _: None)) for step in self.steps
        )
        return type(self.draw), self.draw.size, self.draw.origin, *constants

    @property
    def spacing(self) -> float | None:
        """The gap between the values that should occur, for a read that is rounded once."""
        if len(self.cuts) != 1 or not isinstance(self.draw, DigestRead):
            return None
        cut = self.cuts[0]
        has_places = len(cut.operands) - len(cut.operation.keywords) == 2
        if cut.primitive in _ROUNDINGS and has_places:
            return float(10.0 ** -cut.operands[1])
        return 1.0 if is_integer(cut.example) else None


def uniform_path_to(node: Value) -> UniformPath | None:
    """How the node comes from a draw, if it is meant to be uniform."""
    steps: list[Step] = []
    while isinstance(node, Step):
        if not _keeps_even(node):
            return None
        steps.append(node)
        node = node.inputs[0]
    return UniformPath(node, tuple(reversed(steps))) if isinstance(node, Draw) else None


def uniform_paths_in(nodes: list[Node], results: list[Node]) -> list[UniformPath]:
    """The longest even paths among these nodes, each shape once."""
    ends = [
        child
        for node in nodes
        if isinstance(node, Step) and not _keeps_even(node)
        for child in node.inputs
    ]
    paths = filter(None, map(uniform_path_to, dict.fromkeys([*results, *ends])))
    return [_before_grouping(path) for path in {path.shape: path for path in paths}.values()]


def _before_grouping(path: UniformPath) -> UniformPath:
    """The path up to where it groups a few values by design, as 15 pockets into three colours.

    A modulus of `_FACES` or more is never taken for such a grouping.
    """
    few = not isinstance(path.draw, DigestRead) and path.draw.size < _MANY_VALUES
    for cut in path.cuts:
        if few and not (cut.primitive is arithmetic.remainder and abs(cut.operands[1]) >= _FACES):
            return UniformPath(path.draw, path.steps[: path.steps.index(cut)])
        few = cut is not path.cuts[-1] and _leaves_few(path.draw, cut)
    return path


def _leaves_few(draw: Draw, cut: Step) -> bool:
    if cut.primitive is arithmetic.remainder:
        return is_integer(cut.example) and bool(abs(cut.operands[1]) < _MANY_VALUES)
    try:
        return len(subdivide(draw, [cut], JointTable(), 8 * _MANY_VALUES)[0]) < _MANY_VALUES
    except NotCountableError:
        return False


def _keeps_even(step: Step) -> bool:
    random = [place for place, operand in enumerate(step.operands) if isinstance(operand, Node)]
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


def without_rare_ends(values: Array, chances: Array) -> tuple[Array, Array]:
    rare = chances < min(_RARE_END, 0.001 / len(chances))
    rare[1:-1] = False
    return values[~rare], chances[~rare]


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
