"""The fourth part: from the digests to the outcome, by formulas or by a plugin's function."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from pfschemes.columns import Coded
from pfschemes.errors import DefinitionError, UndefinedOutcomeError
from pfschemes.extension.registry import Registration
from pfschemes.formula import limits
from pfschemes.formula.evaluator import evaluate, flatten
from pfschemes.formula.run import Run
from pfschemes.formula.stream import Source
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import Value, is_column, is_double, number
from pfschemes.schemes.batch import Inputs
from pfschemes.schemes.outcomes import Outcomes, column_of
from pfschemes.schemes.protocols import BetStream

_INFINITE = "the outcome is infinite or not a number"


class Mapped(NamedTuple):
    outcomes: Outcomes
    steps: Mapping[str, Value]
    operations: int


class BatchMapping(Protocol):
    @property
    def names(self) -> frozenset[str]:
        """The parameters and constants that it uses."""

    def apply(self, source: Source, inputs: Inputs) -> Mapped: ...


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
        if any(function.chooses for it in formulas for function in it.functions.values()):
            formulas.append(self.randint)
        return formulas

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(formula.names for formula in self.formulas))

    def apply(self, source: Source, inputs: Inputs) -> Mapped:
        run = Run(inputs.rows, inputs.troubles, source=source)
        names, for_randint = dict(inputs.names), dict(inputs.names)

        def randint(run: Run, n: Value) -> Value:
            for_randint["n"] = n
            return evaluate(self.randint, run, for_randint)

        run.randint = randint
        for name, step in self.steps.items():
            with formula_at("steps", name):
                names[name] = evaluate(step, run, names)
        with formula_at("outcome"):
            outcomes = _outcomes(run, evaluate(self.outcome, run, names))
        return Mapped(outcomes, {name: names[name] for name in self.steps}, run.operations)


def _outcomes(run: Run, value: Value) -> Outcomes:
    if not isinstance(value, list):
        return Outcomes(run.rows, _column(run, value), (), run.troubles)
    items, lengths = flatten(run, value)
    return Outcomes(run.rows, [_column(run, item) for item in items], tuple(lengths), run.troubles)


def _column(run: Run, value: Value) -> Any:
    if isinstance(value, str | Coded):
        return Coded.repeat(value, run.rows) if isinstance(value, str) else value
    value = number(value)
    if not is_column(value):
        value = np.repeat(column_of([value]), run.rows)
    if is_double(value) and not (finite := np.isfinite(value)).all():
        run.undefined(~finite, _INFINITE)
    return value


@dataclass(frozen=True)
class PluginMapping:
    function: Registration
    names: frozenset[str]

    def apply(self, source: Source, inputs: Inputs) -> Mapped:
        count = limits.DIGESTS if source.endless else 1

        def outcome(row: int) -> Any:
            def digest(index: int) -> bytes | None:
                return source.digests(index)[row].tobytes() if 0 <= index < count else None

            return self.function.plugin.guard(
                lambda: _plain(self.function.thing(BetStream(digest), inputs.bets[row]))
            )

        return Mapped(Outcomes.of(inputs.for_each_row(outcome), inputs.troubles), {}, 0)


def _plain(result: Any) -> Any:
    """A plugin's result as a number, text or a flat list of them."""
    if isinstance(result, np.generic | np.ndarray):
        result = result.tolist()
    if isinstance(result, list | tuple):
        items = map(_plain, result)
        return [part for item in items for part in (item if isinstance(item, list) else [item])]
    if isinstance(result, float) and not math.isfinite(result):
        raise UndefinedOutcomeError(_INFINITE)
    if not isinstance(result, int | float | str):
        raise TypeError(f"it returned {type(result).__name__}, not a number, text or list")
    return int(result) if isinstance(result, bool) else result
