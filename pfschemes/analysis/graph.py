"""A bet as a graph: independent draws at the leaves, one operation of the language at each node.

A node computes by calling the same function as the evaluator, so the graph has no arithmetic of
its own.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.row_errors import RowErrors
from pfschemes.formula.arithmetic import truth
from pfschemes.formula.evaluator import Primitive
from pfschemes.formula.functions.lists import band
from pfschemes.formula.run import Run
from pfschemes.formula.selection import select
from pfschemes.formula.values import Value, is_column


class NotCountableError(Exception):
    """Exact counting would be unsound or too long. The message says why, for the user."""


@dataclass(frozen=True)
class Operation:
    """One call of a primitive. `keywords` are the names of its last operands."""

    primitive: Primitive
    keywords: tuple[str, ...]
    exact: bool

    def __call__(self, operands: Sequence[Value], rows: int) -> tuple[Value, RowErrors]:
        run = Run(rows, exact=self.exact)
        positional = len(operands) - len(self.keywords)
        named = dict(zip(self.keywords, operands[positional:], strict=True))
        with np.errstate(all="ignore"):
            return self.primitive(run, *operands[:positional], **named), run.errors


class Node:
    """A number or text that depends on the digest. `example` is a column of one possible value."""

    def __init__(self, example: Value, inputs: list["Node"]) -> None:
        self.example = example
        self.inputs = inputs
        sources = {node.sole_draw for node in inputs}
        # The one draw that it depends on, if there is just one.
        self.sole_draw: Draw | None = sources.pop() if len(sources) == 1 else None


class Draw(Node):
    """An integer below `size`, independent of other draws. `mass(a, b)` is P(a <= draw < b)."""

    def __init__(self, size: int, mass: Callable[[Array, Array], Array] | None = None) -> None:
        self.size = size
        self.dtype = np.int64 if size < 2**62 else object
        super().__init__(np.array([size // 2], self.dtype), [])
        self.sole_draw = self
        self.mass = mass or (lambda start, end: ((end - start) / size).astype(float))
        # This draw under a modulus, which is treated as a separate draw.
        self.residue: Draw | None = None
        # For such a residue: the size of the draw that it comes from.
        self.origin: int | None = None


class Step(Node):
    """An operation's result, or the item at `path` if the result is a list or a table."""

    def __init__(
        self, operation: Operation, operands: list[Value], path: tuple[Any, ...], example: Value
    ) -> None:
        super().__init__(example, list(dict.fromkeys(nodes_in(operands))))
        self.operation, self.operands, self.path = operation, operands, path
        self.primitive = operation.primitive

    def compute(self, columns: Mapping[Node, Value], rows: int) -> tuple[Value, Array]:
        """Its column, given those of its inputs, and the rows in which it is defined."""
        value, errors = self.operation(substituted(self.operands, columns.__getitem__), rows)
        for key in self.path:
            value = value[key]
        return value, ~errors.mask


def nodes_in(value: Value) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, Node | list | dict):
                yield from nodes_in(item)


def substituted(value: Value, replacement: Callable[[Node], Value]) -> Value:
    if isinstance(value, list):
        return [substituted(item, replacement) for item in value]
    if isinstance(value, dict):
        return {key: substituted(item, replacement) for key, item in value.items()}
    return replacement(value) if isinstance(value, Node) else value


def apply(
    primitive: Primitive, *operands: Value, exact: bool = False, keywords: tuple[str, ...] = ()
) -> Value:
    """The result on these operands: a constant if they all are constants, and otherwise nodes."""
    operation = Operation(primitive, keywords, exact)
    given = list(operands)
    example, errors = operation(substituted(given, lambda node: node.example), 1)
    if next(nodes_in(given), None) is None:
        if failure := errors.of(0):
            raise NotCountableError(failure.message)
        return example

    def wrapped(part: Value, path: tuple[Any, ...]) -> Value:
        if isinstance(part, list):
            return [wrapped(item, (*path, place)) for place, item in enumerate(part)]
        if isinstance(part, dict):
            return {key: wrapped(item, (*path, key)) for key, item in part.items()}
        return Step(operation, given, path, part) if is_column(part) else part

    return wrapped(example, ())


def conditional(run: Run, test: Value, then: Value, otherwise: Value) -> Value:
    """`then if test else otherwise`, as a primitive."""
    taken = truth(test)
    if isinstance(taken, np.ndarray):
        return select(run, taken, then, otherwise)
    return then if taken else otherwise


def band_index(run: Run, x: Value, minimums: list[Value]) -> Value:
    """The place of the last of these rising minimums that `x` reaches. It is monotone in `x`."""
    return band(run, [[minimum, place] for place, minimum in enumerate(minimums)], x)


def ordered(roots: Iterable[Node], known: Collection[Node] = ()) -> list[Node]:
    """The nodes that the roots need, except the known ones, each right after its inputs."""
    result: list[Node] = []
    seen = set(known)
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        node, ready = pending.pop()
        if ready:
            result.append(node)
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending += [(child, False) for child in reversed(node.inputs)]
    return result
