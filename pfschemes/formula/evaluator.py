"""Walks a checked formula, and runs it on a batch."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs, limits
from pfschemes.formula.run import Run
from pfschemes.formula.selection import look_up, select
from pfschemes.formula.syntax import Formula, Function
from pfschemes.formula.values import Value, is_wide, items_of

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
    """The walk over a formula. The evaluator computes each operation; `analyze` records it."""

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

    def value(self, node: ast.expr, names: Names) -> Value:
        match node:
            case ast.Name():
                return names[node.id]
            case ast.Constant():
                return node.value
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                operands = self.value(left, names), self.value(right, names)
                if isinstance(op, ast.NotIn):
                    found = self.apply(arithmetic.contains, *operands)
                    return self.apply(arithmetic.logical_not, found)
                return self.apply(_OPERATORS[type(op)], *operands)
            case ast.Call(ast.Name(name)):
                return self._call(self.functions[name], node, names)
            case ast.Subscript(container, key):
                return self.apply(look_up, self.value(container, names), self.value(key, names))
            case ast.UnaryOp():
                return self.apply(_OPERATORS[type(node.op)], self.value(node.operand, names))
            case ast.IfExp(test, then, otherwise):
                branches = partial(self.value, then, names), partial(self.value, otherwise, names)
                return self.choose(self.value(test, names), *branches)
            case ast.BoolOp(values=[first, *rest]):
                result = self.value(first, names)
                for operand in rest:
                    result = self._and_or(node.op, result, partial(self.value, operand, names))
                return result
            case ast.List():
                return [self.value(item, names) for item in node.elts]
        assert isinstance(node, ast.ListComp)
        return self.loop(node, self.value(node.generators[0].iter, names), names)

    def _call(self, function: Function, node: ast.Call, names: Names) -> Value:
        arguments = [self.value(argument, names) for argument in node.args]
        keywords = {
            str(word.arg): partial(self.value, word.value, names)
            if word.arg == function.lazy
            else self.value(word.value, names)
            for word in node.keywords
        }
        return self.call(function, arguments, keywords)

    def _and_or(self, operator: ast.boolop, left: Value, right: Branch) -> Value:
        if isinstance(operator, ast.Or):
            return self.choose(left, lambda: left, right)
        return self.choose(left, right, lambda: left)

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
                _check_length(results)


def _check_length(items: list[Value]) -> None:
    if len(items) > limits.LIST_ITEMS:
        raise DefinitionError(f"a list is longer than the limit of {limits.LIST_ITEMS:,} items")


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
        costs.charge_for_size(run, result)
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


class _Evaluator(Traversal):
    def __init__(self, formula: Formula, run: Run) -> None:
        super().__init__(formula)
        self.run = run

    def value(self, node: ast.expr, names: Names) -> Value:
        result = super().value(node, names)
        self.run.spend(costs.ROW_BY_ROW if is_wide(result) else 1)
        return result

    def apply(self, primitive: Primitive, *operands: Value) -> Value:
        return primitive(self.run, *operands)

    def call(self, function: Function, arguments: list[Value], keywords: Names) -> Value:
        return function.call(self.run, *arguments, **keywords)

    def choose(self, test: Value, then: Branch, otherwise: Branch) -> Value:
        run, taken = self.run, arithmetic.truth(test)
        if not isinstance(taken, np.ndarray):
            return then() if taken else otherwise()
        run.spend(3)
        # Both sides always run, so that a row's type does not depend on its neighbours.
        return select(run, taken, run.branch(taken, then), run.branch(~taken, otherwise))
