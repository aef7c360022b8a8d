"""Unrolls a scheme's formulas, for one setting, into a graph."""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import accumulate
from typing import Any

from pfschemes.analysis.digits import joined
from pfschemes.analysis.graph import SELECT, Node, NotCountableError, apply, nodes_in
from pfschemes.analysis.reads import Reader
from pfschemes.analysis.samples import Sample
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import Value, is_text

Names = Mapping[str, Value]
_SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.USub: "-",
    ast.UAdd: "+",
    ast.Not: "not ",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


class Tracer:
    """Walks a formula as the evaluator does, with nodes where that has columns.

    `choose` stands for the scheme's `randint`. A bet rule is traced with `exact`.
    """

    def __init__(
        self, formula: Formula, reader: Reader, choose: Callable[[int], Value], exact: bool = False
    ) -> None:
        self._formula, self._reader, self._choose, self._exact = formula, reader, choose, exact

    def trace(self, names: Names) -> Value:
        return self._value(self._formula.tree, names)

    def _apply(self, text: str, *operands: Value) -> Value:
        return apply(text, *map(spelt_out, operands), exact=self._exact)

    def _value(self, node: ast.expr, names: Names) -> Value:
        def value(part: ast.expr) -> Value:
            return self._value(part, names)

        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return names[node.id]
            case ast.List():
                return list(map(value, node.elts))
            case ast.UnaryOp():
                return self._apply(f"{_SYMBOLS[type(node.op)]}x0", value(node.operand))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self._binary(op, value(left), value(right))
            case ast.IfExp():
                return self._either(value(node.test), node.body, node.orelse, value)
            case ast.BoolOp():
                return reduce(
                    lambda so_far, part: self._continued(node.op, so_far, part, value),
                    node.values[1:],
                    value(node.values[0]),
                )
            case ast.Subscript():
                return self._item(spelt_out(value(node.value)), value(node.slice))
            case ast.ListComp():
                return self._loop(node, 0, names)
        assert isinstance(node, ast.Call)
        assert isinstance(node.func, ast.Name)
        arguments = list(map(value, node.args))
        # `otherwise` matters only if the stream runs out, whose chance the reader bounds.
        lazy = self._formula.functions[node.func.id].lazy
        keywords = {str(it.arg): value(it.value) for it in node.keywords if it.arg != lazy}
        return self._call(node.func.id, arguments, keywords)

    def _binary(self, op: ast.AST, left: Value, right: Value) -> Value:
        if isinstance(op, ast.In | ast.NotIn):
            found = self._contains(left, right)
            return found if isinstance(op, ast.In) else self._apply("not x0", found)
        if isinstance(op, ast.Mod) and isinstance(left, Node) and type(right) is int and right > 0:
            return self._reader.modulo(left, right) or self._apply("x0 % x1", left, right)
        if isinstance(op, ast.Add):
            return self._add(left, right)
        return self._apply(f"x0 {_SYMBOLS[type(op)]} x1", left, right)

    def _add(self, a: Value, b: Value) -> Value:
        number = None if self._exact else joined(self._reader, a, b)
        return number or self._apply("x0 + x1", a, b)

    def _contains(self, item: Value, container: Value) -> Value:
        if isinstance(container, Sample) and _is_constant(item):
            matches = [self._apply("x0 == x1", item, label) for label in container.labels]
            return self._apply("x0 > x1", container.total(matches, self._exact), 0)
        container = spelt_out(container)
        if isinstance(container, list) and not _is_constant(container):
            tests = (self._apply("x0 == x1", item, other) for other in container)
            return reduce(lambda a, b: self._apply("x0 or x1", a, b), tests)
        return self._apply("x0 in x1", item, container)

    def _either(self, test: Value, then: Any, other: Any, value: Callable[[Any], Value]) -> Value:
        if _is_constant(test):
            return value(then if self._apply(SELECT, test, True, False) else other)
        return self._apply(SELECT, test, value(then), value(other))

    def _continued(
        self, op: ast.AST, so_far: Value, part: ast.expr, value: Callable[[ast.expr], Value]
    ) -> Value:
        sides = [lambda: so_far, lambda: value(part)]
        then, other = sides if isinstance(op, ast.Or) else reversed(sides)
        return self._either(so_far, then, other, lambda side: side())

    def _item(self, container: Value, key: Value) -> Value:
        if isinstance(container, list) and isinstance(key, int) and 0 <= key < len(container):
            return container[key]
        if isinstance(container, dict) and isinstance(key, int | str) and str(key) in container:
            return container[str(key)]
        return self._apply("x0[x1]", container, key)

    def _loop(self, node: ast.ListComp, level: int, names: Names) -> Value:
        if level == len(node.generators):
            return [self._value(node.elt, names)]
        loop = node.generators[level]
        assert isinstance(loop.target, ast.Name)
        name, items = loop.target.id, self._value(loop.iter, names)

        def over(values: list[Value]) -> list[Value]:
            turns = (self._loop(node, level + 1, {**names, name: value}) for value in values)
            return [result for turn in turns for result in turn]

        # Relabelling a sample leaves it a sample.
        if isinstance(items, Sample) and len(node.generators) == 1 and self._is_plain(node, names):
            return items.relabelled(over(items.labels), lambda: over(items.items()))
        return over(spelt_out(items))

    def _is_plain(self, node: ast.ListComp, names: Names) -> bool:
        """True if the loop's body depends on its item and on constants alone."""
        used = {part.id for part in ast.walk(node.elt) if isinstance(part, ast.Name)}
        functions = self._formula.functions
        return not any(functions[name].reads for name in used & functions.keys()) and all(
            _is_constant(names[name]) for name in used & names.keys()
        )

    def _call(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if self._formula.functions[name].reads:
            arguments = list(map(spelt_out, arguments))
            return getattr(self, f"_{name}")(*arguments, **keywords)
        if name == "abs" and not keywords:
            return self._apply("max(x0, x1)", *arguments, self._apply("-x0", *arguments))
        if not keywords and (result := self._of_list(name, arguments)) is not None:
            return result
        places = [f"x{place}" for place in range(len(arguments) + len(keywords))]
        places[len(arguments) :] = map("{}={}".format, keywords, places[len(arguments) :])
        operands = map(spelt_out, [*arguments, *keywords.values()])
        text = f"{name}({', '.join(places)})"
        return apply(text, *operands, exact=self._exact, functions=self._formula.functions)

    def _of_list(self, name: str, arguments: list[Value]) -> Value:
        """A function of many items as a chain of functions of two, which can be summed out."""
        items = arguments[0] if len(arguments) == 1 else arguments
        if name == "band" and _is_constant(arguments[0]) and isinstance(arguments[1], Node):
            # Of equal minimums the first row wins.
            first = {row[0]: row[1] for row in reversed(arguments[0])}
            return self._banded(sorted(first), [first[low] for low in sorted(first)], arguments[1])
        if name == "len" and isinstance(items, list | Sample):
            return len(items)
        if isinstance(items, Sample) and (result := items.summary(name, self._exact)) is not None:
            return result
        if name not in ("sum", "min", "max") or _is_constant(items):
            return None
        if name == "sum":
            return reduce(self._add, spelt_out(items), 0)
        if any(is_text(node.example) for node in nodes_in(spelt_out(items))):
            return None
        return reduce(lambda a, b: self._apply(f"{name}(x0, x1)", a, b), spelt_out(items))

    def _banded(self, minimums: list[Value], values: list[Value], x: Value) -> Value:
        return self._item(values, band_of(minimums, x, self._exact))

    # The functions that read the stream. Their arguments have the language's names.

    def _bits(self, n: int, below: Value = None, at: Value = None) -> Value:
        if not isinstance(below, int | None):
            raise NotCountableError("its limit for rejection is not a constant whole number")
        if at is None:
            return self._reader.next(n, below)
        return self._reader.at(n, None if isinstance(at, Node) else at)

    def _fraction(self, n: int = 32, at: Value = None) -> Value:
        return self._apply("x0 / x1", self._bits(n, at=at), 2**n)

    def _randint(self, n: Value) -> Value:
        if isinstance(n, Node):
            raise NotCountableError("the range of a choice depends on the digest")
        return self._choose(n)

    def _pick(self, list: Value) -> Value:
        return self._item(list, self._choose(len(list)))

    def _weighted(self, rows: Value) -> Value:
        rows = [row for row in rows if row[1]]
        *starts, total = accumulate((row[1] for row in rows), initial=0)
        return self._banded(starts, [row[0] for row in rows], self._choose(total))

    def _draw(self, list: Value, k: int) -> Value:
        return self._sample(list, k, range(len(list), len(list) - k, -1))

    def _shuffle(self, list: Value, k: int | None = None, *, start: str) -> Value:
        k = len(list) if k is None else k
        return self._sample(list, k, range(len(list), len(list) - k if start == "front" else 1, -1))

    def _sample(self, items: list[Value], count: int, ranges: range) -> Value:
        if not _is_constant(items) or any(isinstance(item, list | dict) for item in items):
            raise NotCountableError("it draws from a list that is nested or itself random")
        return Sample.of(items, count, [self._choose(size) for size in ranges])


def band_of(minimums: list[Value], x: Value, exact: bool = False) -> Value:
    """The place of the last of these rising minimums that `x` reaches."""
    return apply("band(x1, x0)", x, [[low, n] for n, low in enumerate(minimums)], exact=exact)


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
