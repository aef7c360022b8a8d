"""Rolls and settles bets ahead, in batches: a row of a batch costs far less than a bet alone.

What is rolled ahead is as secret as the seed. It stays in memory, and is never stored.
"""

import json
from collections import OrderedDict
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from pfschemes._util.row_errors import RowErrors
from pfschemes.batches import Outcome, Outcomes
from pfschemes.errors import InputError, UndefinedOutcomeError
from pfschemes.house.seeds import Secret
from pfschemes.house.terms import PLACES, Terms
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.lookahead import Window
from pfschemes.schemes.scheme import Scheme

_FIRST_WINDOW = 32
# Bounds on memory: the items of outcomes held in all, and the sets of terms held for one window.
_MOST_ITEMS, _WINDOW_OVERHEAD = 2_000_000, 200
_MOST_TERMS = 16

# A server seed's commitment, and a client seed.
Pair = tuple[str, str]
# What a bet is due; why it cannot be placed; or None if it won and the rule gives no amount.
_Due = Fraction | str | None


class _SettledWindow(Window):
    """A window, with what its bets are due on each set of terms and stake that has come twice."""

    def __init__(self, first: int, outcomes: Outcomes) -> None:
        super().__init__(first, outcomes.tolist())
        self.outcomes = outcomes
        self.size = len(outcomes) * self.width + _WINDOW_OVERHEAD
        self._dues: dict[tuple[str, str], list[_Due]] = {}

    def payout(self, rule: BetRule, row: int, terms: Terms, stake: str) -> str | None:
        # Most rules pay in proportion to the stake, so one settlement serves for any stake.
        settled_stake, factor = ("1", stake) if rule.proportional else (stake, "1")
        key = terms.text, settled_stake
        if key in self._dues:
            if not self._dues[key]:
                self._dues[key] = _settle(rule, self.outcomes, terms.values, settled_stake)
            due = self._dues[key][row]
        else:
            # Terms may never come again, so the whole window is settled only the second time.
            if len(self._dues) >= _MOST_TERMS:
                del self._dues[next(iter(self._dues))]
            self._dues[key] = []
            # Formulas are several times quicker on a plain value than on a column of one.
            alone = Outcomes(1, self.results[row], (), RowErrors(1))
            [due] = _settle(rule, alone, terms.values, settled_stake)
        if isinstance(due, str):
            raise InputError(due)
        return None if due is None else _amount(due, factor)


class Roller:
    """Keeps a window for each seed pair and settings, and drops the oldest when they are many."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._windows: OrderedDict[tuple[Pair, str], _SettledWindow] = OrderedDict()
        self._size = 0

    def play(
        self, pair: Pair, nonce: int, terms: Terms, stake: str | None, secret: Callable[[], Secret]
    ) -> tuple[Outcome, str | None]:
        """One bet's outcome and payout. `secret` fetches the server seed, when it is needed."""
        key = pair, terms.settings
        window = self._windows.get(key)
        if window is None or nonce not in window.nonces:
            nonces = self._next_nonces(window, nonce)
            window = secret().use(partial(self._roll, pair[1], nonces, terms))
            self._keep(key, window)
        row = nonce - window.nonces.start
        outcome, rule = window.results[row], self._scheme.bet
        if outcome is None:
            failure = window.outcomes.errors.of(row)
            assert failure is not None
            raise UndefinedOutcomeError(
                f"nonce {nonce} has no outcome ({secret().hidden_in(failure.message)}), so no bet "
                "was taken; change the client seed or rotate the server seed"
            )
        payout = window.payout(rule, row, terms, stake) if stake and rule and rule.pays else None
        return outcome, payout

    def _next_nonces(self, last: Window | None, nonce: int) -> range:
        first = range(nonce, nonce + _FIRST_WINDOW)
        following = last.following(nonce) if last else None
        if self._scheme.calculation.in_columns:
            return following or first
        # A plugin's function of one bet costs as much in a batch, so risk less on it.
        return following[:_FIRST_WINDOW] if following else first[:1]

    def _roll(
        self, client_seed: str, nonces: range, terms: Terms, secret: Secret
    ) -> _SettledWindow:
        params = {**json.loads(terms.settings), **secret.salts}
        outcomes = self._scheme.roll_range(secret.seed, client_seed, nonces, params)
        return _SettledWindow(nonces.start, outcomes)

    def _keep(self, key: tuple[Pair, str], window: _SettledWindow) -> None:
        if old := self._windows.pop(key, None):
            self._size -= old.size
        self._windows[key] = window
        self._size += window.size
        while self._size > _MOST_ITEMS:
            self._size -= self._windows.popitem(last=False)[1].size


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
