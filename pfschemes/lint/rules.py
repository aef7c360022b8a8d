"""The lint rules: mistakes that would still load. Each is a function that yields problems."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.batches import Batch, BetColumns, row_bytes, with_random_seeds
from pfschemes.errors import PfschemesError, SchemeError, UndefinedOutcomeError
from pfschemes.formula.syntax import Formula
from pfschemes.lint.problems import Problem
from pfschemes.lint.vectors import vector_params
from pfschemes.schemes.definition import Key
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Vector
from pfschemes.schemes.templates import Field

_TRIES = 64
_CONSEQUENCES = {
    "server_seed": "so a match proves nothing about the seed that was committed to",
    "client_seed": "so the site alone decides the results",
    "nonce": "so every bet on one pair of seeds has the same result",
}


def missing_vectors(scheme: Scheme) -> Iterator[Problem]:
    vectors = scheme.vectors
    if not vectors:
        advice = "no vectors, so nothing shows that it is right: add a few of the site's results"
        yield Problem.at(scheme, (), "error", "no-vectors", advice)
    elif scheme.evidence in ("live", "operator", "peer") and all(
        vector.evidence == "computed" for vector in vectors
    ):
        message = f"is {scheme.evidence}, but every vector is computed, which is no evidence"
        yield Problem.at(scheme, ("evidence",), "warning", "no-evidence", message)


def assumed_commitment(scheme: Scheme) -> Iterator[Problem]:
    if not {"commitment", "chain"} & scheme.definition.keys.keys():
        message = "no commitment rule, so verify cannot fail a swapped seed: state the site's rule"
        yield Problem.at(scheme, (), "warning", "no-commitment", message)


def unused_names(scheme: Scheme) -> Iterator[Problem]:
    keys, used = scheme.definition.keys, _used_names(scheme)
    declared: list[Key] = [
        *((section, name) for section in ("params", "constants") for name in keys.get(section, ())),
        *(("steps", name) for name in keys.get("steps", ())),
        *(("bet", "params", name) for name in keys.get("bet", {}).get("params", ())),
    ]
    for key in declared:
        # A base may offer more than each of its games takes.
        if key[-1] not in used and scheme.definition.is_own(key):
            yield Problem.at(scheme, key, "warning", "unused", "is never used")
    if "cursor" in keys and "cursor" not in scheme.calculation.digest.uses:
        message = "is never used, since neither the message nor the key has {cursor}"
        if scheme.definition.is_own(("cursor",)):
            yield Problem.at(scheme, ("cursor",), "warning", "unused", message)


def _used_names(scheme: Scheme) -> set[object]:
    calculation = scheme.calculation
    used: set[object] = {calculation.cursor.start, scheme.nonces.part}
    tests = (*scheme.requires, scheme.accept, scheme.doubt.when if scheme.doubt else None)
    seed_hash = scheme.chain.link if scheme.chain else scheme.committer
    rules = scheme.bet, scheme.board
    for part in (calculation.digest, calculation.mapping, seed_hash):
        used |= part.uses if part else set()
    for user in (*rules, *tests):
        used |= user.names if user else set()
    if calculation.formulas:
        used |= {name for name, step in calculation.formulas.steps.items() if _reads(step)}
    return used


def _reads(step: Formula) -> bool:
    """A step that reads the stream may be there only to skip those bits."""
    return any(function.reads for function in step.functions.values())


def outcomes_off_board(scheme: Scheme) -> Iterator[Problem]:
    for vector in scheme.vectors[:1] if scheme.board else ():
        params = vector_params(scheme, vector)
        try:
            scheme.explain(vector.server_seed, vector.client_seed, vector.nonce, params)
        except SchemeError as error:
            yield from (Problem("error", "invalid", problem) for problem in error.problems)
        except PfschemesError:
            # The vector's own check says what it lacks.
            continue


def joined_fields(scheme: Scheme) -> Iterator[Problem]:
    digest = scheme.calculation.digest
    for key, template in ((("digest", "key"), digest.key), (("message",), digest.template)):
        parts = template.parts if template else ()
        names = [
            part.name if isinstance(part, Field) and part.name not in scheme.constants else None
            for part in parts
        ]
        if pair := next((pair for pair in pairwise(names) if all(pair)), None):
            message = (
                f"{{{pair[0]}}} and {{{pair[1]}}} are joined with no separator, "
                'so two bets can share a digest: "1" + "23" is "12" + "3"'
            )
            yield Problem.at(scheme, key, "warning", "no-separator", message)


def commitment_is_key(scheme: Scheme) -> Iterator[Problem]:
    """HMAC hashes a key longer than its block, and that hash may be what the site publishes."""
    function = scheme.calculation.digest.in_hashlib
    if function is None or not function.keyed:
        return
    block = hashlib.new(function.hashlib_name).block_size
    for vector in scheme.vectors:
        try:
            key = _hmac_key(scheme, vector)
            if len(key) <= block:
                continue
            commitment = scheme.commit(vector.server_seed, vector_params(scheme, vector))
        except PfschemesError:
            continue
        if commitment == hashlib.new(function.hashlib_name, key).hexdigest():
            message = (
                f"a server seed of {len(key)} bytes is longer than the HMAC block of {block}, so "
                "the commitment equals the key: whoever sees it can compute the results"
            )
            yield Problem.at(scheme, ("digest", "key"), "warning", "commitment-is-key", message)
            return


def _hmac_key(scheme: Scheme, vector: Vector) -> bytes:
    template = scheme.calculation.digest.key
    if template is None or not template.uses <= {"server_seed", *scheme.constants}:
        return b""
    inputs = BetColumns(Batch(1, vector.server_seed), scheme.constants)
    return row_bytes(template.on_columns(inputs), 1)[0]


def idle_inputs(scheme: Scheme) -> Iterator[Problem]:
    """Varies each input alone. Raises `SchemeError` if a formula turns out to be at fault."""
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
