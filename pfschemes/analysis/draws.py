"""The independent draws at the leaves of a graph: reads of the digest, and random samples.

Where reads are not quite independent, the tracker bounds how much that can matter.
"""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.graph import (
    Draw,
    Node,
    NotCountableError,
    Step,
    apply,
    conditional,
    ordered,
)
from pfschemes.formula import arithmetic, limits
from pfschemes.formula.evaluator import Primitive
from pfschemes.formula.functions import lists
from pfschemes.formula.run import Run
from pfschemes.formula.selection import look_up
from pfschemes.formula.values import Value, is_double, is_integer

# A read this short is counted whole, which stays exact however its moduli are mixed.
_SHORT = 2**16
_OVERLAP = "its reads of the digest overlap"
_ORDER_AND_CONTENT = "it depends on both the order and the content of a draw"
_EXACT_IN_DOUBLES = 2**53
_MOST_TURNS = 60


class DigestRead(Draw):
    """Uniform bits from `start` up to `end` of one stream; with rejection, any later bits too."""

    def __init__(self, size: int, stream: int, start: int, end: int, moves: bool) -> None:
        super().__init__(size)
        self.stream, self.start, self.end, self.moves = stream, start, end, moves
        # The reads that it is made of.
        self.digits: tuple[DigestRead, ...] = (self,)

    def overlaps(self, other: "DigestRead") -> bool:
        # Two reads that move the position never share a bit, wherever rejection takes them.
        apart = self is other or self.stream != other.stream or (self.moves and other.moves)
        return not apart and self.start < other.end and other.start < self.end


class JoinedRead(DigestRead):
    """Several reads taken as the digits of one number, as in `a / 256 + b / 256**2`."""

    def __init__(self, high: DigestRead, low: DigestRead) -> None:
        Draw.__init__(self, high.size * low.size)
        self.digits = (*high.digits, *low.digits)


class _ReducedSum(NamedTuple):
    """A sum under a modulus. It is uniform if one of the `keys` is, and is used nowhere else."""

    result: Draw
    keys: list[DigestRead]
    parts: list[DigestRead]


@dataclass
class _Stream:
    position: int = 0
    widest: int = 1
    # For each read with rejection, the chance that one attempt fails.
    rejections: list[float] = field(default_factory=list)


class ReadTracker:
    """Follows a bet through its streams as `StreamColumns` does. It has `digests` digests."""

    def __init__(self, digest_bits: int, digests: int, per_choice: bool) -> None:
        self._bits = digest_bits * (1 if per_choice else digests)
        self._digests, self._per_choice = digests, per_choice
        self._streams = [_Stream()]
        self._reads: list[DigestRead] = []
        self._placed: dict[tuple[int, int], DigestRead] = {}
        self._numbers: list[DigestRead] = []
        self._sums: list[_ReducedSum] = []
        self._in_choices: set[Node] = set()
        self._place_varies = False

    def begin_choice(self) -> None:
        self._placed.clear()
        if self._per_choice:
            if len(self._streams) > self._digests:
                raise NotCountableError("it makes two choices from the same bits")
            self._streams.append(_Stream())

    def end_choice(self, result: Node) -> None:
        # The choice becomes a draw of its own, so reading its bits again must count as an overlap.
        self._placed.clear()
        self._in_choices.update(ordered([result]))

    def next(self, width: int, below: int | None) -> DigestRead:
        stream = self._streams[-1]
        size = min(2**width, 2**width if below is None else below)
        if size < 1:
            raise NotCountableError("it rejects every value")
        if size < 2**width:
            stream.rejections.append((2**width - size) / 2**width)
            stream.widest = max(stream.widest, width)
        start, stream.position = stream.position, stream.position + width
        return self._read(size, start, self._bits if stream.rejections else start + width, True)

    def at(self, width: int, start: int | None) -> DigestRead:
        """A read that leaves the position. `start` is None if the digest decides it."""
        if start is None:
            self._place_varies, start = True, 0
            self._placed.clear()
        if (width, start) not in self._placed:
            self._placed[width, start] = self._read(2**width, start, start + width, False)
        return self._placed[width, start]

    def _read(self, size: int, start: int, end: int, moves: bool) -> DigestRead:
        if start < 0 or max(end, self._streams[-1].position) > self._bits:
            raise NotCountableError("it reads past the end of the digest")
        # Reads before the first choice share that choice's digest, from the same first bit.
        early = self._per_choice and len(self._streams) == 1
        stream = max(len(self._streams) - 2, 0)
        self._reads.append(DigestRead(size, stream, start, end, moves and not early))
        return self._reads[-1]

    def joined(self, a: Value, b: Value) -> Value:
        """`a + b` as a multiple of one read, if they are the two parts of a number; else None."""
        parts = list(filter(None, map(_scaled, (a, b))))
        if len(parts) < 2:
            return None
        (low, shift), (high, high_shift) = sorted(parts, key=lambda part: part[1])
        if low.size != 2 ** (high_shift - shift) or {*low.digits} & {*high.digits}:
            return None
        number = JoinedRead(high, low)
        self._numbers.append(number)
        if not is_double(a.example) and not is_double(b.example):
            return apply(arithmetic.multiply, number, 2**shift) if shift else number
        fits = number.size <= _EXACT_IN_DOUBLES
        return apply(arithmetic.multiply, number, 2.0**shift) if fits else None

    def modulo(self, value: Node, modulus: int) -> Draw | None:
        """`value % modulus` as a draw of its own, if `value` is a long read or a sum with one."""
        if isinstance(value, DigestRead):
            return _residue(value, modulus) if value.size > max(_SHORT, modulus) else None
        terms = list(_terms(value)) if is_integer(value.example) else []
        nodes = [node for term, _ in terms for node in ordered([term])]
        parts = [digit for node in nodes if isinstance(node, DigestRead) for digit in node.digits]
        keys = [
            term
            for term, factor in terms
            if isinstance(term, DigestRead)
            and len(term.digits) == 1
            and term.size > _SHORT * modulus
            and math.gcd(factor, modulus) == 1
        ]
        if len(terms) < 2 or not keys:
            return None
        self._sums.append(_ReducedSum(Draw(modulus), keys, parts))
        return self._sums[-1].result

    def approximations(self, nodes: Collection[Node]) -> dict[str, float]:
        """What these nodes leave out, each with a bound on the probability that it affects."""
        if self._place_varies:
            return {"where it reads depends on the digest": 1.0}
        used = self._in_choices.union(nodes)
        for number in self._numbers:
            for digit in number.digits if number in used or number.residue in used else ():
                if digit in used or digit.residue in used:
                    return {_OVERLAP: 1.0}
                used.add(digit)
        reads = [read for read in self._reads if read in used or read.residue in used]
        clashes = [(a, b) for a in reads if not a.moves for b in reads if a.overlaps(b)]
        overlap = sum(min(self._shared(read, used) for read in pair) for pair in clashes)
        totals = [total for total in self._sums if total.result in used]
        overlap += sum(self._distance_from_uniform(total, used) for total in totals)
        found = {
            _OVERLAP: overlap,
            "rejection can use up the digest": sum(map(self._running_out, self._streams)),
        }
        return {reason: min(bound, 1.0) for reason, bound in found.items() if bound}

    def _shared(self, read: DigestRead, used: set[Node]) -> float:
        """A modulus is all but independent of other reads if its low bits are its own."""
        if read in used or not read.residue or read.size != 2 ** (read.end - read.start):
            return 1.0
        own = read.end - max(other.end for other in self._reads if read.overlaps(other))
        return read.residue.size / 2**own if own > 0 else 1.0

    def _distance_from_uniform(self, total: _ReducedSum, used: set[Node]) -> float:
        """The distance of a reduced sum from an independent, uniform draw."""
        parts = [part for other in self._sums for part in other.parts]
        modulus, bound = total.result.size, 1.0
        for key in total.keys:
            shared = key in used or key.residue or any(map(key.overlaps, self._reads))
            if not shared and parts.count(key) == 1:
                extra = key.size % modulus
                bound = min(bound, extra * (modulus - extra) / (modulus * key.size))
        return bound

    def _running_out(self, stream: _Stream) -> float:
        """A union bound on more rejections than the stream has room for."""
        if not stream.rejections:
            return 0.0
        fatal = min((self._bits - stream.position) // stream.widest, limits.REREADS) + 1
        ways = math.comb(len(stream.rejections) + fatal - 1, fatal)
        return math.exp(min(math.log(ways) + fatal * math.log(max(stream.rejections)), 0))


def _residue(read: DigestRead, modulus: int) -> Draw:
    each, extra = divmod(read.size, modulus)

    def mass(start: Array, end: Array) -> Array:
        favoured = np.minimum(end, extra) - np.minimum(start, extra)
        share: Array = (end - start) * (each / read.size) + favoured * (1 / read.size)
        return share.astype(float)

    read.residue = read.residue or Draw(modulus, mass)
    read.residue.origin = read.size
    if read.residue.size != modulus:
        raise NotCountableError("it takes two moduli of one draw")
    return read.residue


def _terms(total: Node) -> Iterator[tuple[Node, int]]:
    """The terms of an integer sum that depend on the digest, each with its constant factor."""
    pending, seen = [(total, 1)], set()
    while pending:
        node, factor = pending.pop()
        # A part that comes twice is left whole, so the walk is as long as the formula at most.
        step = node if isinstance(node, Step) and node not in seen else None
        primitive, operands = (step.primitive, step.operands) if step else (None, [])
        constants = [operand for operand in operands if isinstance(operand, int)]
        if primitive is arithmetic.add:
            pending += [(term, factor) for term in operands if isinstance(term, Node)]
        elif primitive is arithmetic.multiply and constants:
            pending.append((node.inputs[0], factor * constants[0]))
        else:
            yield node, factor
        seen.add(node)


def _scaled(value: Value) -> tuple[DigestRead, int] | None:
    """The read and the shift, if the value is `read * 2**shift` with nothing lost to rounding."""
    shift = 0
    while isinstance(value, Step) and len(value.operands) == 2:
        first, second = value.operands
        constant = second if isinstance(first, Node) else first
        if not isinstance(constant, int | float) or abs(constant) > 2**200:
            return None
        power = math.frexp(constant)[1] - 1
        if value.primitive is arithmetic.multiply and constant == 2.0**power:
            shift += power
        elif value.primitive is arithmetic.divide and constant is second and constant == 2.0**power:
            shift -= power
        elif value.primitive is not arithmetic.add or constant:
            return None
        if abs(shift) > 200:
            return None
        value = value.inputs[0]
    return (value, shift) if isinstance(value, DigestRead) else None


class Rank(Draw):
    """A uniform draw that stands in for some `choices` of the scheme's own."""

    def __init__(self, size: int, choices: list[Value]) -> None:
        super().__init__(size)
        self.choices = choices


@dataclass
class _Selection:
    """Which `count` of `size` places were chosen: asked place by place, or turn by turn."""

    size: int
    count: int
    choices: list[Value]
    found: Value = 0
    answers: dict[int, Value] = field(default_factory=dict)
    turns: list[Value] = field(default_factory=list)

    def includes(self, place: int) -> Value:
        if self.turns:
            raise NotCountableError(_ORDER_AND_CONTENT)
        if place not in self.answers:
            rank = Rank(self.size - len(self.answers), self.choices)
            self.answers[place] = apply(_is_chosen, self.found, rank, self.count)
            self.found = apply(arithmetic.add, self.found, self.answers[place])
        return self.answers[place]

    def in_order(self) -> list[Value]:
        if self.answers:
            raise NotCountableError(_ORDER_AND_CONTENT)
        if self.count > _MOST_TURNS:
            raise NotCountableError("its draws combine in too many ways to count")
        if not self.turns:
            ranks = [Rank(self.size - turn, self.choices) for turn in range(self.count)]
            put_back = partial(apply, _put_back)
            self.turns = [reduce(put_back, ranks[turn::-1]) for turn in range(self.count)]
        return self.turns


# Each of these is one step of the graph, so that counting holds no column for its parts.


def _is_chosen(run: Run, found: Value, rank: Value, count: int) -> Value:
    return arithmetic.less(run, arithmetic.add(run, found, rank), count)


def _put_back(run: Run, place: Value, removed: Value) -> Value:
    return arithmetic.add(run, place, arithmetic.greater_or_equal(run, place, removed))


def _add_if_chosen(run: Run, total: Value, chosen: Value, weight: Value) -> Value:
    return arithmetic.add(run, total, arithmetic.multiply(run, chosen, weight))


def _replace_if_chosen(run: Run, best: Value, label: Value, chosen: Value) -> Value:
    return conditional(run, chosen, label, best)


@dataclass(frozen=True)
class Sample:
    """Some of the constant `labels`. `items()` lists them in order, which is slow to count.

    This is what `draw` and `shuffle` give if `randint` is uniform, which is checked separately.
    Mines has up to 25! samples, too many to list, but a bet asks only which of a few items are in
    one. Each answer is one small draw, given the earlier answers, as in Knuth's selection sampling.
    """

    labels: list[Value]
    selection: _Selection
    items: Callable[[], list[Value]]
    is_sorted: bool = False

    @staticmethod
    def of(labels: list[Value], count: int, choices: list[Value]) -> "Sample":
        chosen = _Selection(len(labels), count, choices)
        return Sample(
            labels, chosen, lambda: [apply(look_up, labels, place) for place in chosen.in_order()]
        )

    def __len__(self) -> int:
        return self.selection.count

    def relabelled(self, labels: list[Value], items: Callable[[], list[Value]]) -> Value:
        nested = any(isinstance(label, list | dict) for label in labels)
        return items() if nested else replace(self, labels=labels, items=items)

    def summary(self, function: Primitive, exact: bool) -> Value:
        """The result of a function that ignores the order; None for any other."""
        if function is lists.sorted_:
            return replace(self, items=lambda: apply(function, self.items()), is_sorted=True)
        # A sum of doubles does depend on the order.
        if function is lists.sum_ and (exact or not any(map(is_double, self.labels))):
            return self.total(self.labels, exact)
        if function in (lists.min_, lists.max_) and all(
            isinstance(label, int | float) for label in self.labels
        ):
            return self._extreme(function is lists.max_)
        return None

    def total(self, weights: list[Value], exact: bool) -> Value:
        """The sum of the chosen labels' weights."""
        total: Value = 0
        for place, weight in enumerate(weights):
            if weight:
                chosen = self.selection.includes(place)
                total = apply(_add_if_chosen, total, chosen, weight, exact=exact)
        return total

    def _extreme(self, greatest: bool) -> Value:
        places = sorted(range(len(self.labels)), key=self.labels.__getitem__, reverse=not greatest)
        best = self.labels[places[0]]
        for place in places[1:]:
            chosen = self.selection.includes(place)
            best = apply(_replace_if_chosen, best, self.labels[place], chosen)
        return best
