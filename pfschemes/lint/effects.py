"""Finds the inputs that have no effect on the result, by varying each one alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.batches import Batch, with_random_seeds
from pfschemes.errors import PfschemesError, SchemeError, UndefinedOutcomeError
from pfschemes.lint.problems import Problem
from pfschemes.lint.vectors import vector_params
from pfschemes.schemes.scheme import Scheme

_TRIES = 64
_CONSEQUENCES = {
    "server_seed": "so a match proves nothing about the seed that was committed to",
    "client_seed": "so the site alone decides the results",
    "nonce": "so every bet on one pair of seeds has the same result",
}


def idle_inputs(scheme: Scheme) -> Iterator[Problem]:
    """Raises `SchemeError` if a formula turns out to be at fault."""
    named = scheme.calculation.digest.uses
    # Where a seed serves one round for all players, there is no nonce and often no client seed.
    expected = ["server_seed"] if scheme.shared_seeds else list(_CONSEQUENCES)
    for name in expected:
        if name not in named:
            yield _idle(scheme, name, ("message",), "is in neither the message nor the key")
    for name in _CONSEQUENCES:
        if name in named and _changes_nothing(scheme, name):
            yield _idle(scheme, name, ("outcome",), f"changed no result in {_TRIES} tries")


def _idle(scheme: Scheme, name: str, key: tuple[str], evidence: str) -> Problem:
    message = f"{name} has no effect: it {evidence}, {_CONSEQUENCES[name]}"
    fatal = name == "server_seed" and key == ("message",)
    return Problem.at(scheme, key, "error" if fatal else "warning", "no-effect", message)


def _changes_nothing(scheme: Scheme, name: str) -> bool:
    bet = scheme.example_bet()
    if scheme.vectors:
        bet = replace(bet, params=vector_params(scheme, scheme.vectors[0]))
    # Two tries settle nearly every scheme, and a slow one is spared the rest.
    for tries in (2, _TRIES):
        try:
            outcomes = scheme.compute(_varied(bet, name, tries))
        except SchemeError:
            raise
        except PfschemesError:
            return False
        first, *others = outcomes.tolist()
        if any(other != first for other in others) or (first is None and scheme.vectors):
            return False
    failure = outcomes.errors.of(0)
    if failure and failure.kind is UndefinedOutcomeError and name == "server_seed":
        # With no vector to fail, nothing else would show that a rejection never ends.
        message = f"none of {_TRIES} bets has a result: {failure.message}"
        raise SchemeError([scheme.definition.problem(("outcome",), message)])
    return failure is None


def _varied(bet: Batch, name: str, tries: int) -> Batch:
    """Bets that differ in this input alone."""
    if name == "server_seed":
        return with_random_seeds(bet, tries, b"lint")
    if name == "nonce":
        return replace(bet, rows=tries, nonce=np.arange(tries) + 1)
    # Eight digits suit a client seed that is read as text, as hex or as a number.
    return replace(bet, rows=tries, client_seed=Coded.of(f"{n:02}" * 4 for n in range(tries)))
