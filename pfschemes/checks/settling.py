"""Settles the rows of a history by their scheme's bet rule."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pfschemes.checks.recompute import Recomputed
from pfschemes.columns import Array, Coded, groups
from pfschemes.errors import InputError
from pfschemes.histories.history import History
from pfschemes.schemes.scheme import Scheme


class Placed(NamedTuple):
    """Rows that were bet on the same terms, but for the target, which is a column among them."""

    done: Recomputed
    terms: dict[str, Any]
    # The names of the terms that the rows gave, as against defaults.
    stated: frozenset[str]


def placed_bets(
    history: History, scheme: Scheme, done: Recomputed, left_out: Counter[str] | None = None
) -> Iterator[Placed]:
    """The rows whose terms the bet rule can use. `left_out` counts the rest, by the reason."""
    rule, left_out = scheme.bet, Counter() if left_out is None else left_out
    if rule is None:
        left_out["the scheme has no bet rule"] += len(done.rows)
        return
    usable = ~done.outcomes.troubles.mask
    if "target" in rule.names:
        usable &= np.isfinite(history.targets[done.rows])
        left_out["the target is missing, or is not a number"] += int((~usable).sum())
    places = np.flatnonzero(usable)
    terms = history.terms.take(done.rows[places]).compact()
    wanted = Coded.of(tuple(pair for pair in it if pair[0] in rule.names) for it in terms.values)
    for code, members in groups(wanted.codes[terms.codes]):
        part, stated = done.take(places[members]), dict(wanted.values[code])
        target = {"target": history.targets[part.rows]} if "target" in rule.names else {}
        try:
            read = rule.read_terms({**done.params, **stated, **target})
        except InputError as error:
            left_out[str(error)] += len(members)
        else:
            yield Placed(part, read, frozenset(stated))


def terms_at(terms: dict[str, Any], places: Array) -> dict[str, Any]:
    return {name: it[places] if isinstance(it, np.ndarray) else it for name, it in terms.items()}
