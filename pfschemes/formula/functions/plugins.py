"""Lets a plugin's plain function of numbers and columns serve as a formula function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.formula import arithmetic, costs, integers
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Function
from pfschemes.formula.values import Joined, Ratio, Value


def adapt(function: Callable[..., Any], guard: Callable[..., Any]) -> Function:
    """`guard(action)` runs the plugin's code, and turns its exceptions into ours."""

    def call(run: Run, *arguments: Value, **keywords: Value) -> Value:
        costs.charge_for_size(run, [*arguments, *keywords.values()])
        given = [_for_plugin(argument) for argument in arguments]
        named = {name: _for_plugin(argument) for name, argument in keywords.items()}
        return guard(lambda: from_plugin(function(*given, **named), run.rows))

    return Function(call)


def _for_plugin(value: Value) -> Any:
    """A value as a plugin gets it. It is a copy, since the formula may use the value again."""
    if isinstance(value, list):
        return [_for_plugin(item) for item in value]
    if isinstance(value, dict):
        return {name: _for_plugin(item) for name, item in value.items()}
    if isinstance(value, Coded):
        return np.array(value.tolist(), object)
    if isinstance(value, Ratio):
        return arithmetic.double(value)
    return value.copy() if isinstance(value, np.ndarray) else value


def from_plugin(result: Any, rows: int) -> Value:
    if isinstance(result, list | tuple):
        return [from_plugin(item, rows) for item in result]
    if not isinstance(result, np.ndarray) or not result.shape:
        scalar = result.item() if isinstance(result, np.ndarray | np.generic) else result
        if not isinstance(scalar, int | float | str):
            raise TypeError(f"it returned {type(scalar).__name__}, not a number, text or column")
        return scalar
    if result.shape != (rows,):
        raise ValueError(f"it returned an array of shape {result.shape} for {rows} bets")
    if result.dtype.kind in "bf":
        return result.astype(bool if result.dtype.kind == "b" else np.float64)
    items = result.tolist()
    if all(isinstance(item, int) for item in items):
        return integers.narrow(np.array(items, object))
    if all(isinstance(item, int | float) for item in items):
        return np.array(items, np.float64)
    return Joined.of(map(str, items))
