"""The one walk over a formula's tree. A subclass says what to do with each operation on the way.

The evaluator computes each on columns; `analyze` records each in a graph.
"""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, limits
from pfschemes.formula.selection import look_up
from pfschemes.formula.syntax import Formula, Function
from pfschemes.formula.values import Value, items_of

Names = Mapping[str, Value]
# An operator or a function of the language. It takes the `Run`, then its operands.
Primitive = Callable[..., Value]
# A value that is computed only if it is needed.
Branch = Callable[[], Value]

_OPERATORS: dict[type, Primitive] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: arithmetic.multiply,
    ast.Div: arithmetic.divide,
    ast.FloorDiv: arithmetic.floor_divide,
    ast.Mod: arithmetic.remainder,
    ast.Pow: arithmetic.power,
    ast.USub: arithmetic.negate,
    ast.UAdd: arithmetic.unary_plus,
    ast.Not: arithmetic.logical_not,
    ast.Eq: arithmetic.equal,
    ast.NotEq: arithmetic.not_equal,
    ast.Lt: arithmetic.less,
    ast.LtE: arithmetic.less_or_equal,
    ast.Gt: arithmetic.greater,
    ast.GtE: arithmetic.greater_or_equal,
    ast.In: arithmetic.contains,
}


class Traversal(ABC):
    def __init__(self, formula: Formula) -> None:
        self.functions = formula.functions

    @abstractmethod
    def apply(self, primitive: Primitive, *operands: Value) -> Value:
        """The result of an operator or of a subscript."""

    @abstractmethod
    def call(self, function: Function, arguments: list[Value], keywords: Names) -> Value:
        """The result of a function. Its lazy keyword comes as a `Branch`."""

    @abstractmethod
    def choose(self, test: Value, then: Branch, otherwise: Branch) -> Value:
        """`then() if test else otherwise()`."""

    def items(self, value: Value) -> list[Value]:
        """What a loop over this value runs through."""
        return items_of(value)

    def loop(self, node: ast.ListComp, outermost: Value, names: Names) -> Value:
        """A list comprehension, given the value that its first `for` runs through."""
        results: list[Value] = []
        self._for(node, 0, outermost, names, results)
        return results

    def _for(
        self, node: ast.ListComp, level: int, source: Value, names: Names, results: list[Value]
    ) -> None:
        target, inner = node.generators[level].target, dict(names)
        assert isinstance(target, ast.Name)
        for item in self.items(source):
            inner[target.id] = item
            if level + 1 < len(node.generators):
                nested = self.value(node.generators[level + 1].iter, inner)
                self._for(node, level + 1, nested, inner, results)
            else:
                results.append(self.value(node.elt, inner))
                check_length(results)

    def value(self, node: ast.expr, names: Names) -> Value:
        return _HANDLERS[type(node)](self, node, names)

    def _constant(self, node: ast.Constant, names: Names) -> Value:
        return node.value

    def _name(self, node: ast.Name, names: Names) -> Value:
        return names[node.id]

    def _binary(self, node: ast.BinOp, names: Names) -> Value:
        left, right = self.value(node.left, names), self.value(node.right, names)
        return self.apply(_OPERATORS[type(node.op)], left, right)

    def _unary(self, node: ast.UnaryOp, names: Names) -> Value:
        return self.apply(_OPERATORS[type(node.op)], self.value(node.operand, names))

    def _comparison(self, node: ast.Compare, names: Names) -> Value:
        left, right = self.value(node.left, names), self.value(node.comparators[0], names)
        if isinstance(node.ops[0], ast.NotIn):
            return self.apply(arithmetic.logical_not, self.apply(arithmetic.contains, left, right))
        return self.apply(_OPERATORS[type(node.ops[0])], left, right)

    def _boolean(self, node: ast.BoolOp, names: Names) -> Value:
        result = self.value(node.values[0], names)
        for operand in node.values[1:]:
            result = self._and_or(node.op, result, partial(self.value, operand, names))
        return result

    def _and_or(self, operator: ast.boolop, left: Value, right: Branch) -> Value:
        if isinstance(operator, ast.Or):
            return self.choose(left, lambda: left, right)
        return self.choose(left, right, lambda: left)

    def _conditional(self, node: ast.IfExp, names: Names) -> Value:
        then, otherwise = (partial(self.value, side, names) for side in (node.body, node.orelse))
        return self.choose(self.value(node.test, names), then, otherwise)

    def _list(self, node: ast.List, names: Names) -> Value:
        return [self.value(item, names) for item in node.elts]

    def _subscript(self, node: ast.Subscript, names: Names) -> Value:
        return self.apply(look_up, self.value(node.value, names), self.value(node.slice, names))

    def _comprehension(self, node: ast.ListComp, names: Names) -> Value:
        return self.loop(node, self.value(node.generators[0].iter, names), names)

    def _call(self, node: ast.Call, names: Names) -> Value:
        assert isinstance(node.func, ast.Name)
        function = self.functions[node.func.id]
        arguments = [self.value(argument, names) for argument in node.args]
        keywords = {
            str(word.arg): partial(self.value, word.value, names)
            if word.arg == function.lazy
            else self.value(word.value, names)
            for word in node.keywords
        }
        return self.call(function, arguments, keywords)


_HANDLERS: dict[type, Callable[[Traversal, Any, Names], Value]] = {
    ast.Constant: Traversal._constant,
    ast.Name: Traversal._name,
    ast.BinOp: Traversal._binary,
    ast.UnaryOp: Traversal._unary,
    ast.Compare: Traversal._comparison,
    ast.BoolOp: Traversal._boolean,
    ast.IfExp: Traversal._conditional,
    ast.List: Traversal._list,
    ast.Subscript: Traversal._subscript,
    ast.ListComp: Traversal._comprehension,
    ast.Call: Traversal._call,
}


def check_length(items: list[Value]) -> None:
    if len(items) > limits.LIST_ITEMS:
        raise DefinitionError(f"a list is longer than the limit of {limits.LIST_ITEMS:,} items")
