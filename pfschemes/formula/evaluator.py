"""Runs a checked formula on a batch."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs, limits
from pfschemes.formula.run import Run
from pfschemes.formula.selection import look_up, select
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import Value, is_wide, items_of, number

Names = Mapping[str, Value]

_OPERATORS: dict[type, arithmetic.Operator] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: arithmetic.multiply,
    ast.Div: arithmetic.divide,
    ast.FloorDiv: arithmetic.floor_divide,
    ast.Mod: arithmetic.remainder,
    ast.Pow: arithmetic.power,
}
_COMPARISONS: dict[type, arithmetic.Comparison] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def evaluate(formula: Formula, run: Run, names: Names) -> Value:
    """The formula's value. Rows that have none are marked in `run.errors`."""
    # Each loop copies the names, so it gets no more than it can use.
    used = {name: names[name] for name in formula.names if name in names}
    # Doubles overflow and divide by zero quietly, as in JavaScript.
    with np.errstate(all="ignore"):
        try:
            result = _Evaluator(formula, run).value(formula.tree, used)
        except RecursionError:
            raise DefinitionError("nested too deeply to evaluate") from None
    if not isinstance(result, np.ndarray) or is_wide(result):
        costs.weigh(run, result)
    return result


def flatten(run: Run, value: Value) -> tuple[list[Value], list[int]]:
    """The items of a nested list in order, and the length of each innermost list."""
    items: list[Value] = []
    lengths: list[int] = []
    pending = [value]
    while pending:
        part = pending.pop()
        if not isinstance(part, list):
            part = [part]
        run.spend(1 + len(part) // 8)
        if any(isinstance(item, list) for item in part):
            pending.extend(reversed(part))
        else:
            run.spend(costs.OUTCOME_ITEM * len(part))
            items.extend(part)
            lengths.append(len(part))
        _check_length(items)
    return items, lengths


def _check_length(items: list[Value]) -> None:
    if len(items) > limits.LIST_ITEMS:
        raise DefinitionError(f"a list is longer than the limit of {limits.LIST_ITEMS:,} items")


class _Evaluator:
    def __init__(self, formula: Formula, run: Run) -> None:
        self.functions = formula.functions
        self.run = run

    def value(self, node: ast.expr, names: Names) -> Value:
        result = _HANDLERS[type(node)](self, node, names)
        self.run.spend(costs.ROW_BY_ROW if is_wide(result) else 1)
        return result

    def constant(self, node: ast.Constant, names: Names) -> Value:
        return node.value

    def name(self, node: ast.Name, names: Names) -> Value:
        return names[node.id]

    def binary(self, node: ast.BinOp, names: Names) -> Value:
        left, right = self.value(node.left, names), self.value(node.right, names)
        return _OPERATORS[type(node.op)](self.run, left, right)

    def unary(self, node: ast.UnaryOp, names: Names) -> Value:
        operand = self.value(node.operand, names)
        if isinstance(node.op, ast.Not):
            return arithmetic.truth(operand) ^ True
        if isinstance(node.op, ast.USub):
            return arithmetic.negate(self.run, operand)
        return number(operand)

    def comparison(self, node: ast.Compare, names: Names) -> Value:
        left, right = self.value(node.left, names), self.value(node.comparators[0], names)
        kind = type(node.ops[0])
        if kind in _COMPARISONS:
            return arithmetic.compare(self.run, _COMPARISONS[kind], left, right)
        return arithmetic.contains(self.run, left, right) ^ (kind is ast.NotIn)

    def boolean(self, node: ast.BoolOp, names: Names) -> Value:
        result = self.value(node.values[0], names)
        for operand in node.values[1:]:
            result = self._continued(result, operand, names, isinstance(node.op, ast.Or))
        return result

    def _continued(self, so_far: Value, operand: ast.expr, names: Names, is_or: bool) -> Value:
        goes_on = arithmetic.truth(so_far) ^ is_or
        return self._either(goes_on, lambda: self.value(operand, names), lambda: so_far)

    def conditional(self, node: ast.IfExp, names: Names) -> Value:
        return self._either(
            arithmetic.truth(self.value(node.test, names)),
            lambda: self.value(node.body, names),
            lambda: self.value(node.orelse, names),
        )

    def _either(self, test: Value, then: Callable[[], Value], other: Callable[[], Value]) -> Value:
        if not isinstance(test, np.ndarray):
            return then() if test else other()
        self.run.spend(3)
        # Both sides always run, so that a row's type does not depend on its neighbours.
        return select(self.run, test, self.run.branch(test, then), self.run.branch(~test, other))

    def listed(self, node: ast.List, names: Names) -> Value:
        return [self.value(item, names) for item in node.elts]

    def subscript(self, node: ast.Subscript, names: Names) -> Value:
        return look_up(self.run, self.value(node.value, names), self.value(node.slice, names))

    def comprehension(self, node: ast.ListComp, names: Names) -> Value:
        results: list[Value] = []
        self._loop(node, 0, names, results)
        return results

    def _loop(self, node: ast.ListComp, level: int, names: Names, into: list[Value]) -> None:
        if level == len(node.generators):
            into.append(self.value(node.elt, names))
            _check_length(into)
            return
        loop = node.generators[level]
        assert isinstance(loop.target, ast.Name)
        items = items_of(self.value(loop.iter, names))
        inner = dict(names)
        for inner[loop.target.id] in items:
            self._loop(node, level + 1, inner, into)

    def call(self, node: ast.Call, names: Names) -> Value:
        assert isinstance(node.func, ast.Name)
        function = self.functions[node.func.id]
        arguments = [self.value(argument, names) for argument in node.args]
        keywords = {
            str(word.arg): self._deferred(word.value, names)
            if word.arg == function.lazy
            else self.value(word.value, names)
            for word in node.keywords
        }
        return function.call(self.run, *arguments, **keywords)

    def _deferred(self, node: ast.expr, names: Names) -> Callable[[], Value]:
        return lambda: self.value(node, names)


_HANDLERS: dict[type, Callable[[_Evaluator, Any, Names], Value]] = {
    ast.Constant: _Evaluator.constant,
    ast.Name: _Evaluator.name,
    ast.BinOp: _Evaluator.binary,
    ast.UnaryOp: _Evaluator.unary,
    ast.Compare: _Evaluator.comparison,
    ast.BoolOp: _Evaluator.boolean,
    ast.IfExp: _Evaluator.conditional,
    ast.List: _Evaluator.listed,
    ast.Subscript: _Evaluator.subscript,
    ast.ListComp: _Evaluator.comprehension,
    ast.Call: _Evaluator.call,
}
