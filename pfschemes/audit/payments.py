"""What records say was paid, in each of its forms, and how precisely they say it."""

from dataclasses import replace
from decimal import Context, Decimal
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.formula.values import Ratio
from pfschemes.histories.history import History
from pfschemes.histories.numbers import Amounts

EXACT = Context(prec=300)
PAYOUT, PROFIT, MULTIPLIER = FORMS = "payout", "profit", "multiplier"
_FEWEST_PLACES = 2


class Paid(NamedTuple):
    """One form of some rows' payments, as amounts that include the stake. NaN where not stated."""

    amounts: Array
    # The step between the amounts that its column can show, and whether that is a cent or less.
    step: Array
    has_cents: Array
    # A few amounts may all end in zeros that were left out, so it takes more to show the step.
    is_shown_often: bool = True


class Payments:
    """The amounts of one scheme's rows. A number stands for all that its column would show so."""

    def __init__(self, history: History, rows: Array) -> None:
        self._history = history
        self.columns = {
            PAYOUT: history.payouts,
            PROFIT: history.profits,
            MULTIPLIER: history.multipliers,
        }
        self.forms = [form for form in FORMS if self.columns[form].stated[rows].any()]
        self._often = {
            form: (self.columns[form].values[rows] > 0).sum() >= 3 for form in self.forms
        }
        currencies, files = history.currencies, history.files
        self._finest = np.full(len(currencies.values), _FEWEST_PLACES, np.int8)
        self._own: dict[int, Array] = {}
        for amounts in (history.stakes, *(self.columns[form] for form in self.forms)):
            own = self._own[id(amounts)] = np.zeros(
                (len(files.values), len(currencies.values)), np.int8
            )
            np.maximum.at(own, (files.codes[rows], currencies.codes[rows]), amounts.places[rows])
            if amounts is not history.multipliers:
                self._finest = np.maximum(self._finest, own.max(axis=0))

    def finest_places(self, rows: Array) -> Array:
        """The most decimal places among all the amounts in each row's currency."""
        places: Array = self._finest[self._history.currencies.codes[rows]].astype(int)
        return places

    def places(self, amounts: Amounts, rows: Array) -> Array:
        """The decimal places of each row's column, in its own file and currency."""
        history = self._history
        own = self._own[id(amounts)][history.files.codes[rows], history.currencies.codes[rows]]
        return np.where(amounts.scientific[rows], amounts.places[rows], own).astype(int)

    def stakes(self, rows: Array) -> Ratio:
        """A multiplier needs no stake, so a row that states none is settled for a stake of 1."""
        stakes = self._history.stakes.take(rows)
        filled = replace(stakes, values=np.where(stakes.stated, stakes.values, 1))
        return filled.ratios(np.arange(len(rows)))

    def paid(self, form: str, rows: Array, due: Array) -> Paid:
        history, amounts = self._history, self.columns[form]
        values, places = amounts.values[rows], self.places(amounts, rows)
        if form == PAYOUT:
            return Paid(values, 10.0**-places, places >= _FEWEST_PLACES, self._often[form])
        staked = np.where(
            history.wagered.stated[rows], history.wagered.values[rows], history.stakes.values[rows]
        )
        if form == PROFIT:
            # Many sites show a loss as no profit.
            total = np.where((values == 0) & (due == 0), 0, staked + values)
            return Paid(total, 10.0**-places, places >= _FEWEST_PLACES, self._often[form])
        staked = np.where(np.isnan(staked), 1, staked)
        step = staked * 10.0 ** -np.maximum(places, _FEWEST_PLACES)
        return Paid(staked * values, step, np.ones(len(rows), bool))

    def exact(self, form: str, row: int) -> Decimal:
        history, value = self._history, self.columns[form].exact(row)
        if form == PAYOUT:
            return value
        source = history.wagered if history.wagered.places[row] >= 0 else history.stakes
        staked = source.exact(row) if source.places[row] >= 0 else Decimal(1)
        return EXACT.add(staked, value) if form == PROFIT else EXACT.multiply(staked, value)

    def first_form(self, row: int) -> str:
        """The form that counts where a row states several: the nearest to the money itself."""
        return next(form for form in self.forms if self.columns[form].places[row] >= 0)
