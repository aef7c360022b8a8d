"""Runs a scheme's vectors, and compares them as `verify` compares a history."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pfschemes._util.columns import Coded
from pfschemes._util.text import read_number, tidy_hex
from pfschemes.batches import Batch, Outcomes
from pfschemes.errors import (
    InputError,
    MissingExtraError,
    PfschemesError,
    SchemeError,
    UndefinedOutcomeError,
    shown,
)
from pfschemes.lint.problems import Problem
from pfschemes.schemes.compare import Agreement, as_claim, compare_claims, implied_params
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import MAX_NONCE, Scheme
from pfschemes.schemes.spec import Vector

_PAYOUT_TOLERANCE = Fraction(1, 10**6)
_FEWEST_PLACES = 2


def check_vector(scheme: Scheme, index: int, vector: Vector) -> list[Problem]:
    """What is wrong with one vector. Raises `SchemeError` if the fault is the scheme's own."""
    key = ("vectors", index)
    try:
        faults = list(_faults(scheme, vector))
    except SchemeError:
        raise
    except MissingExtraError as error:
        return [Problem.at(scheme, key, "skipped", "missing-extra", str(error))]
    except PfschemesError as error:
        faults = [("vector-unusable", str(error))]
    problems = [Problem.at(scheme, key, "error", kind, message) for kind, message in faults]
    return [
        replace(problem, trace=_trace(scheme, vector)) if problem.kind == "outcome" else problem
        for problem in problems
    ]


def vector_params(scheme: Scheme, vector: Vector) -> dict[str, Any]:
    """Its parameters, with those that the length of its outcome implies."""
    return {**implied_params(scheme, as_claim(vector.outcome)), **(vector.params or {})}


def vector_bet(scheme: Scheme, vector: Vector) -> Batch:
    if vector.nonce is not None and vector.nonce >= MAX_NONCE:
        raise InputError("the nonce is beyond the limit of 18 digits")
    params = vector_params(scheme, vector)
    return Batch(1, vector.server_seed, vector.client_seed, vector.nonce, params)


def _faults(scheme: Scheme, vector: Vector) -> Iterator[tuple[str, str]]:
    params = vector_params(scheme, vector)
    outcomes = scheme.compute(vector_bet(scheme, vector))
    outcomes.errors.raise_first(unless=UndefinedOutcomeError)
    if failure := outcomes.errors.of(0):
        yield "outcome", f"the scheme gives no outcome: {failure.message}"
        return
    claims = Coded.repeat(as_claim(vector.outcome), 1)
    if compare_claims(scheme, outcomes, claims, scheme.read_params(params))[0] != Agreement.MATCHES:
        expected, got = show_outcome(vector.outcome), show_outcome(outcomes.tolist()[0])
        yield "outcome", f"expected {_cut(expected)}, but the scheme gives {_cut(got)}"
    elif vector.payout is not None:
        yield from _payout_faults(scheme, vector, outcomes, params)
    if vector.commitment is not None:
        computed = scheme.commit(vector.server_seed, params)
        if tidy_hex(computed) != tidy_hex(vector.commitment):
            yield (
                "commitment",
                f"expected the commitment {_cut(vector.commitment)}, "
                f"but the server seed gives {_cut(computed)}",
            )


def _payout_faults(
    scheme: Scheme, vector: Vector, outcomes: Outcomes, params: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    if scheme.bet is None or not scheme.bet.pays:
        raise InputError("it has a payout, but the scheme has no bet rule that says what is paid")
    stake, paid = _amount("stake", vector.stake), _amount("payout", vector.payout)
    settlement = scheme.settle(outcomes, params, stake)
    if failure := settlement.errors.of(0):
        raise failure.exception()
    due = settlement.exact_payouts()[0]
    # A site rounds what it pays to the places that it shows.
    unit = Fraction(1, 10 ** max(_FEWEST_PLACES, -int(paid.as_tuple().exponent)))
    difference = abs(Fraction(paid) - due)
    near = difference < unit or difference <= due * _PAYOUT_TOLERANCE
    if not near or bool(paid) != bool(due):
        gives = f"{settlement.payouts()[0]:.12g}" if settlement.wins[0] else "0, for a loss"
        yield "payout", f"expected a payout of {vector.payout}, but the bet rule gives {gives}"


def _amount(name: str, given: object) -> Decimal:
    amount = None if given is None else read_number(str(given))
    if amount is None:
        got = "nothing" if given is None else shown(given)
        raise InputError(f"{name}: expected an amount, got {got}")
    return amount


def _trace(scheme: Scheme, vector: Vector) -> tuple[tuple[str, str], ...]:
    params = vector_params(scheme, vector)
    try:
        explanation = scheme.explain(vector.server_seed, vector.client_seed, vector.nonce, params)
    except PfschemesError as error:
        return (("no trace", str(error)),)
    seeds = {"server seed": vector.server_seed, "client seed": vector.client_seed}
    given = [(name, f'"{seed}"') for name, seed in seeds.items() if seed is not None]
    numbers = {"nonce": vector.nonce, **params}
    given += [(name, show_outcome(value)) for name, value in numbers.items() if value is not None]
    lines = [*given, *explanation.lines(), ("expected", show_outcome(vector.outcome))]
    return tuple((label, _cut(text)) for label, text in lines)


def _cut(text: str, limit: int = 400) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."
