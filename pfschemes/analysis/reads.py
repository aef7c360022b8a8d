"""Turns reads of the stream into draws, and bounds how far these are from independent."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.graph import Draw, Node, NotCountableError, Step, ordered
from pfschemes.formula import arithmetic, limits
from pfschemes.formula.values import is_integer

# A read this short is swept whole, which stays exact however its moduli are mixed.
_SHORT = 2**16
_OVERLAP = "its reads of the digest overlap"


class Read(Draw):
    """Uniform bits from `start` up to `end` of one stream; with rejection, any later bits too."""

    def __init__(self, size: int, stream: int, start: int, end: int, moves: bool) -> None:
        super().__init__(size)
        self.stream, self.start, self.end, self.moves = stream, start, end, moves
        # The reads that it is made of.
        self.digits: tuple[Read, ...] = (self,)

    def overlaps(self, other: "Read") -> bool:
        # Two reads that move the position never share a bit, wherever rejection takes them.
        apart = self is other or self.stream != other.stream or (self.moves and other.moves)
        return not apart and self.start < other.end and other.start < self.end


class _ReducedSum(NamedTuple):
    """A sum under a modulus. It is uniform if one of the `keys` is, and is used nowhere else."""

    result: Draw
    keys: list[Read]
    parts: list[Read]


@dataclass
class _Stream:
    position: int = 0
    widest: int = 1
    # For each read with rejection, the chance that one attempt fails.
    rejections: list[float] = field(default_factory=list)


class Reader:
    """Follows a bet through its streams as `StreamColumns` does. `digests` of them differ."""

    def __init__(self, digest_bits: int, digests: int, per_choice: bool) -> None:
        self._bits = digest_bits * (1 if per_choice else digests)
        self._digests, self._per_choice = digests, per_choice
        self._streams = [_Stream()]
        self._reads: list[Read] = []
        self._placed: dict[tuple[int, int], Read] = {}
        self._numbers: list[Read] = []
        self._sums: list[_ReducedSum] = []
        self._in_choices: set[Node] = set()
        self._wanders = False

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

    def next(self, width: int, below: int | None) -> Read:
        stream = self._streams[-1]
        size = min(2**width, 2**width if below is None else below)
        if size < 1:
            raise NotCountableError("it rejects every value")
        if size < 2**width:
            stream.rejections.append((2**width - size) / 2**width)
            stream.widest = max(stream.widest, width)
        start, stream.position = stream.position, stream.position + width
        return self._read(size, start, self._bits if stream.rejections else start + width, True)

    def at(self, width: int, start: int | None) -> Read:
        """A read that leaves the position. `start` is None if the digest decides it."""
        if start is None:
            self._wanders, start = True, 0
            self._placed.clear()
        if (width, start) not in self._placed:
            self._placed[width, start] = self._read(2**width, start, start + width, False)
        return self._placed[width, start]

    def _read(self, size: int, start: int, end: int, moves: bool) -> Read:
        if start < 0 or max(end, self._streams[-1].position) > self._bits:
            raise NotCountableError("it reads past the end of the digest")
        # Reads before the first choice share that choice's digest, from the same first bit.
        early = self._per_choice and len(self._streams) == 1
        stream = max(len(self._streams) - 2, 0)
        self._reads.append(Read(size, stream, start, end, moves and not early))
        return self._reads[-1]

    def note_number(self, number: Read) -> None:
        """Learn of a read that is made of others."""
        self._numbers.append(number)

    def modulo(self, value: Node, modulus: int) -> Draw | None:
        """`value % modulus` as a draw of its own, if `value` is a long read or a sum with one."""
        if isinstance(value, Read):
            return _residue(value, modulus) if value.size > max(_SHORT, modulus) else None
        terms = list(_terms(value)) if is_integer(value.example) else []
        nodes = [node for term, _ in terms for node in ordered([term])]
        parts = [digit for node in nodes if isinstance(node, Read) for digit in node.digits]
        keys = [
            term
            for term, factor in terms
            if isinstance(term, Read)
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
        if self._wanders:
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
        overlap += sum(self._unmasked(it, used) for it in self._sums if it.result in used)
        found = {
            _OVERLAP: overlap,
            "rejection can use up the digest": sum(map(self._running_out, self._streams)),
        }
        return {reason: min(bound, 1.0) for reason, bound in found.items() if bound}

    def _shared(self, read: Read, used: set[Node]) -> float:
        """A modulus is all but independent of other reads if its low bits are its own."""
        if read in used or not read.residue or read.size != 2 ** (read.end - read.start):
            return 1.0
        own = read.end - max(other.end for other in self._reads if read.overlaps(other))
        return read.residue.size / 2**own if own > 0 else 1.0

    def _unmasked(self, total: _ReducedSum, used: set[Node]) -> float:
        """The distance of a reduced sum from an independent, uniform draw."""
        parts = [part for it in self._sums for part in it.parts]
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


def _residue(read: Read, modulus: int) -> Draw:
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
        primitive, operands = (
            (node.primitive, node.operands) if isinstance(node, Step) else (None, [])
        )
        constants = [operand for operand in operands if isinstance(operand, int)]
        if node not in seen and primitive is arithmetic.add:
            pending += [(term, factor) for term in operands if isinstance(term, Node)]
        elif node not in seen and primitive is arithmetic.multiply and constants:
            pending.append((node.inputs[0], factor * constants[0]))
        else:
            yield node, factor
        seen.add(node)
