"""Runs a checked formula on a batch."""

import ast

import numpy as np

from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs
from pfschemes.formula.run import Run
from pfschemes.formula.selection import select
from pfschemes.formula.syntax import Formula, Function
from pfschemes.formula.traversal import Branch, Names, Primitive, Traversal, check_length
from pfschemes.formula.values import Value, is_wide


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
        check_length(items)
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
