"""Settles the rows of a history by their bet rule, on their own outcomes or on random ones."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, groups
from pfschemes.audit.recompute import Recomputed
from pfschemes.batches import Batch, BetColumns, Outcomes, with_random_seeds
from pfschemes.errors import InputError
from pfschemes.formula.values import take_rows
from pfschemes.histories.history import History, Terms
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.scheme import Scheme

NO_RULE = "how this game pays is not known"


class Placed(NamedTuple):
    """Rows that were bet on the same terms, but for the target and picks, which are columns."""

    done: Recomputed
    terms: dict[str, Any]
    # The names of the terms that the rows gave, as against defaults.
    stated: frozenset[str]


def placed_bets(
    history: History,
    scheme: Scheme,
    done: Recomputed,
    left_out: Callable[[str, Array], None] = lambda reason, rows: None,
    *,
    in_advance: bool = False,
) -> Iterator[Placed]:
    """The rows whose terms the bet rule can use. `left_out` hears of the rest, with the reason.

    With `in_advance`, a cash-out by hand is left aside, since it came after the round began.
    """
    if (rule := scheme.bet) is None:
        left_out(NO_RULE, done.rows)
        return
    for error, places in done.outcomes.errors.items():
        left_out(error.message, done.rows[places])
    usable, targets = ~done.outcomes.errors.mask, history.targets[done.rows]
    if not in_advance:
        targets = np.fmin(targets, history.stops[done.rows])
    if "target" in rule.names:
        left_out("the target is missing, or is not a number", done.rows[usable & np.isnan(targets)])
        usable &= ~np.isnan(targets)
    places = np.flatnonzero(usable)
    terms = history.terms.take(done.rows[places]).compact().map(partial(_parted, rule))
    shared = terms.map(lambda parted: parted.shared).merged()
    for code, members in groups(shared.codes):
        part, own = done.take(places[members]), terms.take(members).compact()
        columns: dict[str, Any] = {
            name: list(np.array([parted.lists[name] for parted in own.values]).T[:, own.codes])
            for name in own.values[0].lists
        }
        if "target" in rule.names:
            columns["target"] = targets[places[members]]
        stated = dict(shared.values[code])
        try:
            read = rule.read_terms({**done.params, **stated, **columns})
        except InputError as error:
            left_out(str(error), part.rows)
        else:
            yield Placed(part, read, frozenset(stated))


class _Parted(NamedTuple):
    shared: tuple[tuple[str, Any], ...]
    lists: dict[str, tuple[int, ...]]


def _parted(rule: BetRule, terms: Terms) -> _Parted:
    """Players pick other tiles in every bet, so bets share only the length of such a list."""
    shared: dict[str, Any] = {name: text for name, text in terms if name in rule.names}
    lists = {}
    for name in shared.keys() & rule.params.keys():
        with suppress(InputError):
            items = (
                rule.params[name].read(shared[name]) if rule.params[name].type == "array" else ()
            )
            if items and all(type(item) is int and abs(item) < 2**62 for item in items):
                lists[name], shared[name] = items, len(items)
    return _Parted(tuple(shared.items()), lists)


def terms_at(terms: dict[str, Any], places: Array) -> dict[str, Any]:
    return {name: take_rows(value, places) for name, value in terms.items()}


_CHUNK = 2**15
_SEEDS = frozenset({"server_seed", "client_seed", "nonce"})


class NullSampler:
    """Plays a bet again on random server seeds, or on random digests where that comes to the same.

    The randomness follows from `seed`. One taken from the history keeps a report the same from run
    to run, without the luck of a single sample leaning on every history alike.
    """

    def __init__(self, seed: str = "") -> None:
        self._random = np.random.PCG64(zlib.crc32(seed.encode(errors="replace")))

    @staticmethod
    def is_quick(scheme: Scheme) -> bool:
        """True if a sample needs no hashing: a uniform digest is all that the mapping reads."""
        calculation = scheme.calculation
        return bool(calculation.digest.uniform_bytes) and not calculation.mapping.uses & _SEEDS

    def outcomes(self, scheme: Scheme, bet: Batch, rows: int) -> Outcomes:
        """`bet` is a batch of one, whose parameters have been checked."""
        calculation = scheme.calculation
        if not self.is_quick(scheme):
            return scheme.compute(
                with_random_seeds(bet, rows, self._random.random_raw(2).tobytes())
            )
        size = calculation.digest.uniform_bytes or 0

        @cache
        def digests(index: int) -> Array:
            words: Array = self._random.random_raw((rows, -(-size // 8)))
            return words.view(np.uint8)[:, :size]

        bets = BetColumns(Batch(rows, "", params=bet.params), calculation.constants)
        with scheme.faults_located():
            return calculation.outcomes(calculation.stream(digests), bets)

    def tries(
        self, scheme: Scheme, bets: Placed, each: int
    ) -> Iterator[tuple[Array, Outcomes, dict[str, Any]]]:
        """Some bets' places at a time, with `each` random outcomes for every one, and its terms."""
        step = max(_CHUNK // each // (8 if bets.done.outcomes.is_list else 1), 1)
        for start in range(0, len(bets.done.rows), step):
            places = np.arange(start, min(start + step, len(bets.done.rows)))
            outcomes = self.outcomes(scheme, bets.done.first_bet, len(places) * each)
            yield places, outcomes, terms_at(bets.terms, np.repeat(places, each))
