"""Whether bets match so well that chance cannot explain it, which proves their seeds."""

import math
from collections import Counter

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.audit.recompute import Recomputed, agreement_of, recompute
from pfschemes.audit.settling import NullSampler
from pfschemes.histories.history import History
from pfschemes.schemes.compare import Agreement, claim_items
from pfschemes.schemes.scheme import Scheme

# How often wrong seeds may be taken for proved by their results.
FALSE_PROOFS = 1e-3
_MOST_ROWS = 64
_SAMPLE, _SLOW_SAMPLE = 2**13, 2**9


def proved_by_matches(history: History, scheme: Scheme, rows: Array, owners: Array) -> set[int]:
    """The owners whose rows match beyond chance. `owners` has a code for each of the rows."""
    if not len(rows):
        return set()
    kept = _spread(owners)
    rows, owners = rows[kept], owners[kept]
    matches, chances = np.zeros((2, len(history)))
    for done in recompute(history, scheme, rows, job=len(rows)):
        matches[done.rows] = agreement_of(history, scheme, done) == Agreement.MATCHES
        chances[done.rows] = chances_of(history, scheme, done) if matches[done.rows].any() else 0
    codes, places = np.unique(owners, return_inverse=True)
    tries = np.bincount(places)
    share, chance = (np.bincount(places, own[rows]) / tries for own in (matches, chances))
    with np.errstate(divide="ignore", invalid="ignore"):
        # Hoeffding's bound on the chance of so many matches, which holds for unequal chances too.
        hits = share * np.log(share / chance)
        misses = np.where(share < 1, (1 - share) * np.log((1 - share) / (1 - chance)), 0)
    proved = (share > chance) & (tries * (hits + misses) > -math.log(FALSE_PROOFS))
    return set(codes[proved].tolist())


def _spread(owners: Array) -> Array:
    """The places of a few rows of each owner, from all over its rows."""
    order = np.argsort(owners, kind="stable")
    _, starts, sizes = np.unique(owners[order], return_index=True, return_counts=True)
    rank = np.arange(len(order)) - np.repeat(starts, sizes)
    return np.sort(order[rank % np.repeat(-(-sizes // _MOST_ROWS), sizes) == 0])


def chances_of(history: History, scheme: Scheme, done: Recomputed) -> Array:
    """For each row, how likely other seeds were to give as much of its outcome as it shows."""
    if done.outcomes.errors.mask.all():
        return np.ones(len(done.rows))
    size = _SAMPLE if NullSampler.is_quick(scheme) else _SLOW_SAMPLE
    sample = NullSampler().outcomes(scheme, done.first_bet, size)
    seen = Counter(map(repr, sample))
    chances: Array = np.array([seen[repr(outcome)] + 1 for outcome in done.outcomes]) / (size + 1)
    if not done.outcomes.is_list:
        return chances
    items = len({repr(item) for column in sample.value[:8] for item in column.tolist()})
    length = len(done.outcomes.value)
    shown = history.claims.take(done.rows).compact().array(lambda own: len(claim_items(own)), int)
    of_a_part = ((length if scheme.unordered else 1) / max(items, length, 1)) ** shown
    result: Array = np.where(shown < length, np.maximum(chances, of_a_part), chances)
    return result
