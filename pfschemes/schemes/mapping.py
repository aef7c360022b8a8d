"""The outcome mapping that a scheme file writes as formulas."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.batches import BetColumns, Outcomes, column_of
from pfschemes.errors import DefinitionError
from pfschemes.formula.evaluator import evaluate, flatten
from pfschemes.formula.run import Run
from pfschemes.formula.stream import StreamColumns
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import Value, is_column, is_double, number

INFINITE_OUTCOME = "the outcome is infinite or not a number"


class FormulaError(DefinitionError):
    """A fault that shows only when a formula runs. `key` is that formula's place in the file."""

    def __init__(self, key: tuple[str, ...], message: str) -> None:
        super().__init__(message)
        self.key = key


@contextmanager
def formula_at(*key: str) -> Iterator[None]:
    try:
        yield
    except FormulaError:
        raise
    except DefinitionError as error:
        raise FormulaError(key, str(error)) from None


@dataclass(frozen=True)
class FormulaMapping:
    steps: Mapping[str, Formula]
    outcome: Formula
    randint: Formula

    @property
    def formulas(self) -> list[Formula]:
        formulas = [*self.steps.values(), self.outcome]
        if any(function.chooses for formula in formulas for function in formula.functions.values()):
            formulas.append(self.randint)
        return formulas

    @property
    def randint_text(self) -> str | None:
        """The formula of `randint`, if any other formula chooses by it."""
        return self.randint.text if self.randint in self.formulas else None

    @property
    def description(self) -> str:
        return self.outcome.text

    @property
    def uses(self) -> frozenset[str]:
        return frozenset().union(*(formula.names for formula in self.formulas))

    def on_columns(self, stream: StreamColumns, bets: BetColumns) -> Outcomes:
        run = Run(bets.rows, bets.errors, source=stream)
        names, for_randint = dict(bets.names), dict(bets.names)

        def randint(run: Run, n: Value) -> Value:
            for_randint["n"] = n
            return evaluate(self.randint, run, for_randint)

        run.randint = randint
        for name, step in self.steps.items():
            with formula_at("steps", name):
                names[name] = evaluate(step, run, names)
            bets.show_step(name, step.text, names[name])
        with formula_at("outcome"):
            outcomes = outcomes_from(run, evaluate(self.outcome, run, names))
        bets.operations = run.operations
        return outcomes


def outcomes_from(run: Run, value: Value) -> Outcomes:
    if not isinstance(value, list):
        return Outcomes(run.rows, _column(run, value), (), run.errors)
    items, lengths = flatten(run, value)
    return Outcomes(run.rows, [_column(run, item) for item in items], tuple(lengths), run.errors)


def _column(run: Run, value: Value) -> Any:
    if isinstance(value, str | Coded):
        return Coded.repeat(value, run.rows) if isinstance(value, str) else value
    value = number(value)
    if not is_column(value):
        value = np.repeat(column_of([value]), run.rows)
    if is_double(value) and not (finite := np.isfinite(value)).all():
        run.undefined(~finite, INFINITE_OUTCOME)
    return value
