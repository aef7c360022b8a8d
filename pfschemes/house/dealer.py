"""Rolls and settles bets ahead, in batches: a row of a batch costs far less than a bet alone.

What is rolled ahead is as secret as the seed. It stays in this object, and is never stored.
"""

import json
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from pfschemes._util.row_errors import RowErrors
from pfschemes.batches import Outcome, Outcomes
from pfschemes.errors import InputError, UndefinedOutcomeError
from pfschemes.house.seeds import Secret
from pfschemes.house.terms import PLACES, Terms
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.scheme import Scheme

_FIRST_RUN, _LONGEST_RUN, _GROWTH = 32, 512, 4
# Bounds on memory: the items of outcomes held in all, and the sets of terms held for one run.
_MOST_ITEMS = 2_000_000
_ITEMS_A_RUN = 32_768
_RUN_OVERHEAD = 200
_MOST_TERMS = 16

# A server seed's commitment, and a client seed.
Pair = tuple[str, str]
# What a bet is due; why it cannot be placed; or None if it won and the rule gives no amount.
_Due = Fraction | str | None


@dataclass(repr=False)
class _Run:
    """The results of consecutive nonces of one seed pair."""

    first: int
    outcomes: Outcomes
    results: list[Outcome | None]
    # The length of one outcome.
    width: int
    dues: dict[tuple[str, str], list[_Due]] = field(default_factory=dict)

    @property
    def weight(self) -> int:
        return len(self.results) * self.width + _RUN_OVERHEAD


class Dealer:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._runs: OrderedDict[tuple[Pair, str], _Run] = OrderedDict()
        self._weight = 0

    def deal(
        self, pair: Pair, nonce: int, terms: Terms, stake: str | None, secret: Callable[[], Secret]
    ) -> tuple[Outcome, str | None]:
        """One bet's outcome and payout. `secret` fetches the server seed, when it is needed."""
        key = pair, terms.settings
        run = self._runs.get(key)
        if run is None or not 0 <= nonce - run.first < len(run.results):
            nonces = range(nonce, nonce + self._length_after(run))
            run = secret().use(partial(self._roll, pair[1], nonces, terms))
            self._keep(key, run)
        row = nonce - run.first
        if failure := run.results[row] is None and run.outcomes.errors.of(row):
            raise UndefinedOutcomeError(
                f"nonce {nonce} has no outcome ({secret().hidden_in(failure.message)}), so no bet "
                "was taken; change the client seed or rotate the server seed"
            )
        rule = self._scheme.bet
        payout = _payout(rule, run, row, terms, stake) if stake and rule and rule.pays else None
        outcome = run.results[row]
        assert outcome is not None
        return outcome, payout

    def _length_after(self, run: _Run | None) -> int:
        if not self._scheme.calculation.in_columns:
            # A plugin's function of one bet costs as much in a batch, so risk less on it.
            return min(2 * len(run.results), _FIRST_RUN) if run else 1
        if run is None:
            return _FIRST_RUN
        return max(1, min(_GROWTH * len(run.results), _LONGEST_RUN, _ITEMS_A_RUN // run.width))

    def _roll(self, client_seed: str, nonces: range, terms: Terms, secret: Secret) -> _Run:
        params = {**json.loads(terms.settings), **secret.salts}
        outcomes = self._scheme.roll_range(secret.seed, client_seed, nonces, params)
        results = outcomes.tolist()
        width = len(results[0]) if isinstance(results[0], list) else 1
        return _Run(nonces.start, outcomes, results, max(width, 1))

    def _keep(self, key: tuple[Pair, str], run: _Run) -> None:
        if old := self._runs.pop(key, None):
            self._weight -= old.weight
        self._runs[key] = run
        self._weight += run.weight
        while self._weight > _MOST_ITEMS:
            self._weight -= self._runs.popitem(last=False)[1].weight


def _payout(rule: BetRule, run: _Run, row: int, terms: Terms, stake: str) -> str | None:
    # Most rules pay in proportion to the stake, so one settlement serves for any stake.
    scales = rule.proportional
    key = terms.text, "1" if scales else stake
    if key in run.dues:
        dues = run.dues[key] = run.dues[key] or _settle(rule, run.outcomes, terms.values, key[1])
        due = dues[row]
    else:
        # Terms may never come again, so the whole run is settled only the second time.
        if len(run.dues) >= _MOST_TERMS:
            del run.dues[next(iter(run.dues))]
        run.dues[key] = []
        # Formulas are several times quicker on a plain value than on a column of one.
        alone = Outcomes(1, run.results[row], (), RowErrors(1))
        [due] = _settle(rule, alone, terms.values, key[1])
    if isinstance(due, str):
        raise InputError(due)
    return None if due is None else _amount(due, stake if scales else "1")


def _settle(rule: BetRule, outcomes: Outcomes, values: dict[str, Any], stake: str) -> list[_Due]:
    settlement = rule.settle(outcomes, values, Fraction(stake))
    dues: list[_Due] = list(settlement.exact_payouts())
    winners = set(settlement.winners.tolist())
    for failure, rows in settlement.errors.items():
        for row in rows.tolist():
            # Refusing a bet only when it wins would tell the player about an unused nonce.
            dues[row] = None if row in winners else failure.message
    return dues


def _amount(due: Fraction, factor: str) -> str:
    """`due` times `factor`, rounded down, except that a win is never rounded to nothing."""
    whole, _, part = factor.partition(".")
    units = due.numerator * int(whole + part.ljust(PLACES, "0"))
    digits = str(max(units // due.denominator, int(units > 0))).zfill(PLACES + 1)
    return f"{digits[:-PLACES]}.{digits[-PLACES:]}"
