"""Recomputes the rows of a history, in the largest batches that their parameters allow."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded, combine, groups
from pfschemes._util.row_errors import RowError, RowErrors
from pfschemes.batches import Batch, Outcomes
from pfschemes.errors import InputError, PfschemesError, PluginError
from pfschemes.histories.history import History, Terms
from pfschemes.schemes.compare import Agreement, claim_length, compare_claims
from pfschemes.schemes.explain import Explanation
from pfschemes.schemes.recorded import recorded_outcomes
from pfschemes.schemes.scheme import Scheme

# Rows taken from the history at a time, which bounds the memory beyond the history's own.
_SLICE = 2**17
DIFFERENT = [Agreement.DIFFERS, Agreement.DOUBTFUL, Agreement.REORDERED]


class Recomputed(NamedTuple):
    """Rows that share their scheme's `params`, with their true outcomes."""

    rows: Array
    params: dict[str, Any]
    outcomes: Outcomes
    # One of the bets, with all its inputs.
    first_bet: Batch

    def take(self, places: Array) -> "Recomputed":
        if len(places) == len(self.rows):
            return self
        return self._replace(rows=self.rows[places], outcomes=self.outcomes.take(places))


def recompute(
    history: History, scheme: Scheme, rows: Array, job: int | None = None
) -> Iterator[Recomputed]:
    """The outcomes of rows that have their seeds. With no `job`, no shortcut is taken."""
    for part, params in _by_params(history, scheme, rows):
        if isinstance(params, str):
            yield _refused(part, params)
        else:
            yield _batch(history, scheme, part, params, job)


def as_recorded(history: History, scheme: Scheme, rows: Array) -> Iterator[Recomputed]:
    """The outcomes that the rows claim, which need no seed."""
    for part, params in _by_params(history, scheme, rows, for_hashing=False):
        if isinstance(params, str):
            yield _refused(part, params)
            continue
        first, claims = params.values[0], history.claims.take(part)
        outcomes = recorded_outcomes(scheme, first, claims, history.claim_numbers[claims.codes])
        yield Recomputed(part, _shared(params), outcomes, Batch(1, "", params=first))


def _by_params(
    history: History, scheme: Scheme, rows: Array, for_hashing: bool = True
) -> Iterator[tuple[Array, Coded[Any] | str]]:
    """Rows that can share a batch, with their parameters or with what is wrong with those."""
    for start in range(0, len(rows), _SLICE):
        part = rows[start : start + _SLICE]
        params = _params(history, scheme, part, for_hashing)
        keys = params.map(lambda own: own if isinstance(own, str) else _batch_key(scheme, own))
        keys = keys.merged()
        for code, places in groups(keys.codes):
            key = keys.values[code]
            yield part[places], key if isinstance(key, str) else params.take(places).compact()


def _shared(params: Coded[Any]) -> dict[str, Any]:
    first = params.values[0].items()
    return {
        name: value for name, value in first if all(own[name] == value for own in params.values)
    }


def agreement_of(history: History, scheme: Scheme, done: Recomputed) -> Array:
    claims = history.claims.take(done.rows)
    numbers = history.claim_numbers[claims.codes]
    try:
        agreement = compare_claims(scheme, done.outcomes, claims, done.params, numbers)
    except PluginError as error:
        done.outcomes.errors.mark(True, RowError(PluginError, str(error)))
        return np.full(len(done.rows), Agreement.NO_OUTCOME, np.int8)
    # A record that shows a part of its result claims that part and no more.
    agreement[agreement == Agreement.PART] = Agreement.MATCHES
    return agreement


def agreements(history: History, scheme: Scheme, rows: Array, job: int | None = None) -> Array:
    """The `Agreement` of each of these rows, which must be in rising order."""
    result = np.zeros(len(rows), np.int8)
    for done in recompute(history, scheme, rows, job):
        result[np.searchsorted(rows, done.rows)] = agreement_of(history, scheme, done)
    return result


def outcomes_of(history: History, scheme: Scheme, rows: Array) -> list[Any]:
    """The true outcome of each row as a plain value, from hashlib."""
    found: dict[int, Any] = {}
    for done in recompute(history, scheme, rows):
        found.update(zip(done.rows.tolist(), done.outcomes, strict=True))
    return [found[row] for row in rows.tolist()]


def explain_row(history: History, row: int, nonce: int | None) -> Explanation | None:
    """The calculation for a row's seeds and terms at a nonce, if it has what that takes."""
    pair = history.pairs[row]
    scheme = history.schemes.get(pair.scheme)
    if scheme is None or history.problems[row]:
        return None
    try:
        params = _params(history, scheme, np.array([row]))[0]
        if isinstance(params, str):
            return None
        return scheme.explain(pair.server_seed, pair.client_seed or None, nonce, params)
    except PfschemesError:
        return None


def _params(
    history: History, scheme: Scheme, rows: Array, for_hashing: bool = True
) -> Coded[dict[str, Any] | str]:
    """Each row's checked parameters, or what is wrong with them."""
    counted = [name for name, param in scheme.params.items() if param.from_length]
    terms = history.terms.take(rows).compact()
    own = terms.map(
        lambda terms: tuple(pair for pair in terms if pair[0] in scheme.params)
    ).merged()
    columns: list[Coded[Any]] = [own]
    if all(set(counted) <= dict(terms).keys() for terms in own.values):
        counted = []
    if counted:
        lengths = history.claims.take(rows).compact().map(lambda claim: claim_length(scheme, claim))
        columns.append(lengths.merged())

    # A recorded result is settled without the salts and beacons that went into its hash.
    inputs = (name for name, param in scheme.params.items() if param.role == "input")
    stand_ins = {} if for_hashing else {name: scheme.params[name].example for name in inputs}

    def read(cells: tuple[Terms, ...]) -> dict[str, Any] | str:
        try:
            return scheme.read_params(
                {**stand_ins, **dict.fromkeys(counted, cells[-1]), **dict(cells[0])}
            )
        except (InputError, PluginError) as error:
            return str(error)

    return combine(columns, len(rows)).map(read)


def _batch_key(scheme: Scheme, params: dict[str, Any]) -> tuple[Any, ...]:
    """What the rows of a batch must share: some values, and which of the others are given."""
    return tuple(
        (name, repr(value) if name in scheme.batch_params else None)
        for name, value in params.items()
    )


def _batch(
    history: History, scheme: Scheme, rows: Array, params: Coded[Any], job: int | None
) -> Recomputed:
    pairs = history.pairs.take(rows).compact()
    first = params.values[0]
    shared = _shared(params)
    varying = {name: params.map(itemgetter(name)) for name in first.keys() - shared.keys()}
    salt = scheme.defaults.get("client_seed", "")
    clients = pairs.map(attrgetter("client_seed")).merged()
    nonces = history.nonces[rows].astype(np.int64)
    batch = Batch(
        len(rows),
        pairs.map(attrgetter("server_seed")),
        clients.map(lambda seed: seed or salt),
        np.where(nonces < 0, int(scheme.defaults.get("nonce", 0)), nonces),
        {**shared, **varying},
        job or 0,
        recheck=job is None,
    )
    return Recomputed(
        rows, shared, scheme.compute(batch), replace(batch.take(slice(1)), params=first)
    )


def _refused(rows: Array, reason: str) -> Recomputed:
    errors = RowErrors(len(rows))
    errors.mark(True, RowError(InputError, reason))
    return Recomputed(rows, {}, Outcomes(len(rows), np.zeros(len(rows)), (), errors), Batch(1, ""))
