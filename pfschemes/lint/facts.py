"""Holds a scheme's stated `result` and `seeds` to its outcomes and to its real bets."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import PfschemesError, shown
from pfschemes.lint.problems import Problem
from pfschemes.lint.vectors import vector_bet
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Result

# With this many outcomes, a true fact fails the tests of chance below less than once in 10**9.
_SAMPLE_ROWS = 256
_NEAR_AN_END = 0.1
_SHARE_TOLERANCE = 0.2
# A plugin's function of one bet may be slow, so it gets a glance and no test of chance.
_FEW_ROWS = 4


def false_facts(scheme: Scheme) -> Iterator[Problem]:
    for key, faults in (("seeds", _seed_faults(scheme)), ("result", _result_faults(scheme))):
        if not (fault := next(faults, None)):
            continue
        if scheme.definition.is_own((key,)):
            yield Problem.at(scheme, (key,), "error", "false-fact", fault)
        else:
            advice = f"{fault}; correct this base, or give {scheme.id} its own {key}"
            yield Problem.at(scheme, (key,), "warning", "false-fact", advice)


def _seed_faults(scheme: Scheme) -> Iterator[str]:
    shape = scheme.seed_shape
    for vector in scheme.vectors:
        if shape and vector.evidence == "live" and not shape.fits(seed := vector.server_seed):
            yield f"does not fit a real bet's seed, {shown(seed)}, of {len(seed)} characters"


def _result_faults(scheme: Scheme) -> Iterator[str]:
    result = scheme.stated_result
    has_range = any(fact is not None for fact in (result.minimum, result.maximum, result.step))
    if result.kind in ("deck", "board"):
        yield from _repeats(scheme)
    elif result.kind in ("die", "crash", "slot") or has_range:
        items = [item for group in _sampled_lists(scheme) for item in group]
        if any(isinstance(item, str) for item in items):
            yield "describes a number, but the outcome is text"
        elif items:
            numbers = np.array(items, float)
            yield from _impossible_numbers(result, numbers)
            if len(numbers) >= _SAMPLE_ROWS:
                yield from _unlikely_sample(result, numbers)


def _sampled_lists(scheme: Scheme) -> Iterator[list[Any]]:
    """The innermost lists of random outcomes and of the real bets'. A number is a list of one."""
    samples = [scheme.sample(_SAMPLE_ROWS if scheme.calculation.in_columns else _FEW_ROWS)]
    for vector in scheme.vectors:
        if vector.evidence == "live":
            # The vector's own check says why it cannot be rolled.
            with suppress(PfschemesError):
                samples.append(scheme.compute(vector_bet(scheme, vector)))
    for sample in filter(None, samples):
        for outcome in sample:
            if isinstance(outcome, list):
                bounds = [0, *accumulate(sample.lengths or [len(outcome)])]
                yield from (outcome[start:end] for start, end in pairwise(bounds))
            elif outcome is not None:
                yield [outcome]


def _repeats(scheme: Scheme) -> Iterator[str]:
    for items in _sampled_lists(scheme):
        if len(set(items)) < len(items):
            yield f"is a {scheme.stated_result.kind}, but an outcome has a repeat: {shown(items)}"


def _impossible_numbers(result: Result, numbers: Array) -> Iterator[str]:
    if result.minimum is not None and numbers.min() < result.minimum:
        yield f"has a minimum of {result.minimum}, but the scheme gives {numbers.min():.12g}"
    if result.maximum is not None and numbers.max() > result.maximum:
        yield f"has a maximum of {result.maximum}, but the scheme gives {numbers.max():.12g}"
    if result.step:
        steps = (numbers - (result.minimum or 0)) / result.step
        for number in numbers[~np.isclose(steps, steps.round(), rtol=1e-12, atol=1e-6)]:
            yield f"has a step of {result.step}, but the scheme gives {number:.12g}"


def _unlikely_sample(result: Result, numbers: Array) -> Iterator[str]:
    low, high, sample = result.minimum, result.maximum, f"{len(numbers):,} outcomes"
    if result.kind in ("die", "wheel") and low is not None and high is not None:
        if max(numbers.min() - low, high - numbers.max()) > _NEAR_AN_END * (high - low):
            found = f"{numbers.min():.12g} to {numbers.max():.12g}"
            yield f"runs from {low} to {high}, but {sample} run only from {found}"
        if result.step:
            stride = math.gcd(*map(round, ((numbers - low) / result.step).tolist()))
            if stride > 1:
                yield f"has a step of {result.step}, but {sample} are {stride} steps apart or more"
    if result.kind == "crash" and result.edge is not None:
        share = np.mean(numbers >= 2)
        if abs(share - (1 - result.edge) / 2) > _SHARE_TOLERANCE:
            yield f"has an edge of {result.edge:.1%}, but {share:.0%} of {sample} reach 2"
