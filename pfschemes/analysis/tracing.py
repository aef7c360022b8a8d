"""Unrolls a scheme's formulas, for one setting, into a graph."""

import ast
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate

from pfschemes.analysis.digits import joined
from pfschemes.analysis.graph import (
    Node,
    NotCountableError,
    apply,
    band_index,
    conditional,
    nodes_in,
)
from pfschemes.analysis.reads import Reader
from pfschemes.analysis.samples import Sample
from pfschemes.formula import arithmetic
from pfschemes.formula.functions import choices, lists, numbers, reads
from pfschemes.formula.run import Run
from pfschemes.formula.selection import look_up
from pfschemes.formula.syntax import Formula, Function
from pfschemes.formula.traversal import Branch, Names, Primitive, Traversal
from pfschemes.formula.values import Value, is_text


class Tracer(Traversal):
    """Walks a formula with nodes of a graph where the evaluator has columns.

    `randint` stands for the scheme's own. A bet rule is traced with `exact`.
    """

    def __init__(
        self, formula: Formula, reader: Reader, randint: Callable[[int], Value], exact: bool
    ) -> None:
        super().__init__(formula)
        self._reader, self._random_index, self._exact = reader, randint, exact

    def apply(self, primitive: Primitive, *operands: Value) -> Value:
        simplify = _SIMPLIFIED.get(primitive)
        return simplify(self, *operands) if simplify else self._step(primitive, *operands)

    def call(self, function: Function, arguments: list[Value], keywords: Names) -> Value:
        if function.reads:
            return _READS[function.call](self, *map(spelt_out, arguments), **keywords)
        if not keywords and (result := self._simplified(function.call, arguments)) is not None:
            return result
        return self._step(function.call, *arguments, *keywords.values(), keywords=tuple(keywords))

    def choose(self, test: Value, then: Branch, otherwise: Branch) -> Value:
        if _is_constant(test):
            return then() if arithmetic.truth(test) else otherwise()
        return self._step(conditional, test, then(), otherwise())

    def items(self, value: Value) -> list[Value]:
        return super().items(spelt_out(value))

    def loop(self, node: ast.ListComp, outermost: Value, names: Names) -> Value:
        # The names are copied because a sample's items may be asked for after they have changed.
        over = partial(super().loop, node, names=dict(names))
        if isinstance(outermost, Sample) and self._only_relabels(node, names):
            return outermost.relabelled(over(outermost.labels), lambda: over(outermost))
        return over(outermost)

    def _only_relabels(self, node: ast.ListComp, names: Names) -> bool:
        """True for a single loop whose body depends on its item and on constants alone."""
        used = {part.id for part in ast.walk(node.elt) if isinstance(part, ast.Name)}
        return (
            len(node.generators) == 1
            and not any(self.functions[name].reads for name in used & self.functions.keys())
            and all(_is_constant(names[name]) for name in used & names.keys())
        )

    def _step(
        self, primitive: Primitive, *operands: Value, keywords: tuple[str, ...] = ()
    ) -> Value:
        return apply(primitive, *map(spelt_out, operands), exact=self._exact, keywords=keywords)

    def _add(self, a: Value, b: Value) -> Value:
        number = None if self._exact else joined(self._reader, a, b)
        return number or self._step(arithmetic.add, a, b)

    def _remainder(self, value: Value, modulus: Value) -> Value:
        is_reduced = isinstance(value, Node) and type(modulus) is int and modulus > 0
        residue = self._reader.modulo(value, modulus) if is_reduced else None
        return residue or self._step(arithmetic.remainder, value, modulus)

    def _contains(self, item: Value, container: Value) -> Value:
        equals_item = partial(self._step, arithmetic.equal, item)
        if isinstance(container, Sample) and _is_constant(item):
            matches = container.total(list(map(equals_item, container.labels)), self._exact)
            return self._step(arithmetic.greater, matches, 0)
        container = spelt_out(container)
        if isinstance(container, list) and not _is_constant(container):
            return reduce(partial(self._step, _logical_or), map(equals_item, container))
        return self._step(arithmetic.contains, item, container)

    def _item(self, container: Value, key: Value) -> Value:
        container = spelt_out(container)
        if isinstance(container, list) and isinstance(key, int) and 0 <= key < len(container):
            return container[key]
        if isinstance(container, dict) and isinstance(key, int | str) and str(key) in container:
            return container[str(key)]
        return self._step(look_up, container, key)

    def _simplified(self, function: Primitive, arguments: list[Value]) -> Value:
        """A call rewritten as steps that are easier to count; None if there is no such form."""
        items = arguments[0] if len(arguments) == 1 else arguments
        if function is numbers.abs_:
            return self._step(lists.max_, items, self._step(arithmetic.negate, items))
        if function is lists.band and _is_constant(arguments[0]) and isinstance(arguments[1], Node):
            # Of equal minimums the first row wins.
            first = {row[0]: row[1] for row in reversed(arguments[0])}
            return self._banded(sorted(first), [first[low] for low in sorted(first)], arguments[1])
        if function is lists.len_ and isinstance(items, list | Sample):
            return len(items)
        if (
            isinstance(items, Sample)
            and (result := items.summary(function, self._exact)) is not None
        ):
            return result
        if function not in (lists.sum_, lists.min_, lists.max_) or _is_constant(items):
            return None
        # Taken two at a time, the items can be summed out one by one.
        if function is lists.sum_:
            return reduce(self._add, spelt_out(items), 0)
        if any(is_text(node.example) for node in nodes_in(spelt_out(items))):
            return None
        return reduce(partial(self._step, function), spelt_out(items))

    def _banded(self, minimums: list[Value], values: list[Value], x: Value) -> Value:
        return self._item(values, self._step(band_index, x, minimums))

    # The functions that read the stream. Their arguments have the language's names.

    def _bits(
        self, n: int, below: Value = None, otherwise: Value = None, at: Value = None
    ) -> Value:
        # `otherwise` matters only if the stream runs out, and the chance of that is bounded apart.
        if not isinstance(below, int | None):
            raise NotCountableError("its limit for rejection is not a constant whole number")
        if at is None:
            return self._reader.next(n, below)
        return self._reader.at(n, None if isinstance(at, Node) else at)

    def _fraction(self, n: int = 32, at: Value = None) -> Value:
        return self._step(arithmetic.divide, self._bits(n, at=at), 2**n)

    def _randint(self, n: Value) -> Value:
        if isinstance(n, Node):
            raise NotCountableError("the range of a choice depends on the digest")
        return self._random_index(n)

    def _pick(self, list: Value) -> Value:
        return self._item(list, self._random_index(len(list)))

    def _weighted(self, rows: Value) -> Value:
        rows = [row for row in rows if row[1]]
        *starts, total = accumulate((row[1] for row in rows), initial=0)
        return self._banded(starts, [row[0] for row in rows], self._random_index(total))

    def _draw(self, list: Value, k: int) -> Value:
        return self._sample(list, k, range(len(list), len(list) - k, -1))

    def _shuffle(self, list: Value, k: int | None = None, *, start: str) -> Value:
        k = len(list) if k is None else k
        return self._sample(list, k, range(len(list), len(list) - k if start == "front" else 1, -1))

    def _sample(self, items: list[Value], count: int, ranges: range) -> Value:
        if not _is_constant(items) or any(isinstance(item, list | dict) for item in items):
            raise NotCountableError("it draws from a list that is nested or itself random")
        return Sample.of(items, count, [self._random_index(size) for size in ranges])


_SIMPLIFIED: dict[Primitive, Callable[..., Value]] = {
    arithmetic.add: Tracer._add,
    arithmetic.remainder: Tracer._remainder,
    arithmetic.contains: Tracer._contains,
    look_up: Tracer._item,
}
_READS: dict[Primitive, Callable[..., Value]] = {
    reads.bits: Tracer._bits,
    reads.fraction: Tracer._fraction,
    choices.randint: Tracer._randint,
    choices.pick: Tracer._pick,
    choices.weighted: Tracer._weighted,
    choices.draw: Tracer._draw,
    choices.shuffle: Tracer._shuffle,
}


def _logical_or(run: Run, a: Value, b: Value) -> Value:
    return conditional(run, a, a, b)


def spelt_out(value: Value) -> Value:
    """The value with each sample as a list of nodes."""
    if isinstance(value, Sample):
        return value.items()
    if isinstance(value, list) and any(isinstance(item, list | Sample) for item in value):
        return [spelt_out(item) for item in value]
    return value


def _is_constant(value: Value) -> bool:
    if isinstance(value, list):
        return all(map(_is_constant, value))
    return not isinstance(value, Sample) and next(nodes_in(value), None) is None
