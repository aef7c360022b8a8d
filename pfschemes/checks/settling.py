"""Settles the rows of a history by their scheme's bet rule."""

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


def placed_bets(history: History, scheme: Scheme, done: Recomputed) -> Iterator[Placed]:
    """The rows whose terms the bet rule can use. The rest are left out."""
    rule = scheme.bet
    if rule is None:
        return
    usable = ~done.outcomes.troubles.mask
    if "target" in rule.names:
        usable &= np.isfinite(history.targets[done.rows])
    places = np.flatnonzero(usable)
    terms = history.terms.take(done.rows[places]).compact()
    wanted = Coded.of(tuple(pair for pair in it if pair[0] in rule.names) for it in terms.values)
    for code, members in groups(wanted.codes[terms.codes]):
        part, stated = done.take(places[members]), dict(wanted.values[code])
        target = {"target": history.targets[part.rows]} if "target" in rule.names else {}
        try:
            yield Placed(
                part, rule.read_terms({**done.params, **stated, **target}), frozenset(stated)
            )
        except InputError:
            continue


def terms_at(terms: dict[str, Any], places: Array) -> dict[str, Any]:
    return {name: it[places] if isinstance(it, np.ndarray) else it for name, it in terms.items()}
