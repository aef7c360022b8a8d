"""Finds the inputs that have no effect on the result, by varying each one alone."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.batches import Batch
from pfschemes.errors import PfschemesError, SchemeError, UndefinedOutcomeError
from pfschemes.lint.problems import Problem
from pfschemes.lint.vectors import vector_params
from pfschemes.schemes.scheme import Scheme

_TRIES = 64
_SAMPLE_SEED = hashlib.sha256(b"sample").hexdigest()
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
    for name in _unvarying(scheme, [name for name in _CONSEQUENCES if name in named]):
        yield _idle(scheme, name, ("outcome",), f"changed no result in {_TRIES} tries")


def _idle(scheme: Scheme, name: str, key: tuple[str], evidence: str) -> Problem:
    message = f"{name} has no effect: it {evidence}, {_CONSEQUENCES[name]}"
    fatal = name == "server_seed" and key == ("message",)
    return Problem.at(scheme, key, "error" if fatal else "warning", "no-effect", message)


def _unvarying(scheme: Scheme, names: list[str]) -> list[str]:
    sample = _sample(scheme)
    # Two tries settle nearly every scheme, and a slow one is spared the rest.
    for tries in (2, _TRIES):
        if not names:
            break
        try:
            outcomes = scheme.compute(_varied(sample, names, tries)).tolist()
        except SchemeError:
            raise
        except PfschemesError:
            return []
        if tries == 2 and not scheme.vectors and outcomes.count(None) == len(outcomes):
            _refuse_if_never_defined(scheme, sample)
        runs = (outcomes[place * tries : (place + 1) * tries] for place in range(len(names)))
        names = [
            name
            for name, run in zip(names, runs, strict=True)
            if run[0] is not None and run.count(run[0]) == tries
        ]
    return names


def _refuse_if_never_defined(scheme: Scheme, sample: Batch) -> None:
    """With no vector to fail, nothing else would show that a rejection never ends."""
    errors = scheme.compute(_varied(sample, ["server_seed"], _TRIES)).errors
    failure = errors.of(0)
    if failure and failure.kind is UndefinedOutcomeError and errors.mask.all():
        message = f"none of {_TRIES} bets has a result: {failure.message}"
        raise SchemeError([scheme.definition.problem(("outcome",), message)])


def _sample(scheme: Scheme) -> Batch:
    """A bet that the scheme should accept."""
    for vector in scheme.vectors[:1]:
        return Batch(1, vector.server_seed, vector.client_seed, 1, vector_params(scheme, vector))
    return Batch(1, _SAMPLE_SEED, _SAMPLE_SEED, 1)


def _varied(sample: Batch, names: list[str], tries: int) -> Batch:
    """For each name, a run of bets that differ in that input alone."""

    def turns(name: str) -> list[int]:
        return [turn * (name == varied) for varied in names for turn in range(tries)]

    def seeds(name: str, seed: str) -> Coded[str]:
        return Coded.of(turns(name)).map(lambda turn: _another(seed, turn) if turn else seed)

    return replace(
        sample,
        rows=len(names) * tries,
        server_seed=seeds("server_seed", str(sample.server_seed)),
        client_seed=seeds("client_seed", str(sample.client_seed or _SAMPLE_SEED)),
        nonce=np.array(turns("nonce")) + 1,
    )


def _another(seed: str, turn: int) -> str:
    """A seed of the same length and punctuation, in hex digits, which any scheme accepts."""
    digits = hashlib.shake_128(bytes([turn])).hexdigest(len(seed))
    other = "".join(new if old.isalnum() else old for old, new in zip(seed, digits, strict=False))
    return other if other != seed else seed + digits[:2]
