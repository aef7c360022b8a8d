"""Holds each payout to what its bet was due."""

from collections import Counter
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup, ending, scheme_doubts
from pfschemes.audit.policy import SHORT_PAYOUT, UNPAID_WIN, Ruling, rule_on
from pfschemes.audit.recompute import Recomputed
from pfschemes.audit.settling import Placed, placed_bets, terms_at
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import PluginError
from pfschemes.formula import ratios
from pfschemes.formula.values import Ratio, python_values, take_rows
from pfschemes.histories.history import History
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.compare import holds
from pfschemes.schemes.scheme import Scheme

_TOLERANCE = Fraction(1, 10**6)
_FEWEST_PLACES = 2
_WINS_THAT_CONFIRM = 2
_PROFIT, _MULTIPLIER = "profit", "multiplier"
EXACT = Context(prec=300)


class Short(NamedTuple):
    """A payout under what was due. `due` is cut to the finest place that its currency shows."""

    due: Decimal
    paid: Decimal
    # True if it rests on a default edge, and if the rule's `doubt` covers it.
    assumed: bool
    doubted: bool
    # What else the amount would be right for, if anything.
    fits: str
    # True if, under a higher edge than the assumed one, the bet would have lost.
    narrow_win: bool


def _other_meaning(paid: Fraction, due: Fraction, stake: Fraction, unit: Fraction) -> str:
    if abs(due - stake - paid) <= max(unit, due / 10**4):
        return _PROFIT
    # Near a stake of 1, any payout is about its multiplier.
    is_multiplier = stake > Fraction(11, 10) and abs(due / stake - paid) <= Fraction(1, 100)
    return _MULTIPLIER if is_multiplier else ""


def _narrow_wins(rule: BetRule, bets: Placed) -> Array:
    """The bets that would lose at the highest value allowed for an edge that we only assumed."""
    unstated = (rule.params[name] for name in rule.wins.names & rule.params.keys() - bets.stated)
    highest = {param.name: param.maximum for param in unstated if param.assumed and param.maximum}
    if not highest:
        return np.zeros(len(bets.done.rows), bool)
    return ~rule.settle(bets.done.outcomes, {**bets.terms, **highest}).wins


class Payouts:
    """Checks the payouts of one scheme, batch by batch, then weighs the short ones together."""

    def __init__(self, history: History, scheme: Scheme, rows: Array, settled: Array) -> None:
        """Marks in `settled` each row whose payout the bet rule covers."""
        self.history, self.scheme = history, scheme
        self.settled = settled
        self.short: dict[int, Short] = {}
        self.overpaid = 0
        self._left_out = Counter[str]()
        self._wins_paid_in_full = self._wins_that_confirm = self._far_overpaid = 0
        self._places = np.full(len(history.currencies.values), _FEWEST_PLACES, np.int8)
        for amounts in (history.stakes, history.payouts):
            np.maximum.at(self._places, history.currencies.codes[rows], amounts.places[rows])

    def add(self, done: Recomputed) -> None:
        """Check rows whose outcomes matched."""
        history, rule = self.history, self.scheme.bet
        paid, staked = history.payouts.places[done.rows] >= 0, history.stakes.places[done.rows] >= 0
        self._left_out["the stake is missing"] += int((paid & ~staked).sum())
        stated = done.take(np.flatnonzero(paid & staked))
        for bets in placed_bets(history, self.scheme, stated, self._left_out):
            assert rule is not None
            try:
                with self.scheme.faults_located():
                    self._check(rule, bets)
            except PluginError as error:
                self.settled[bets.done.rows] = False
                self._left_out[str(error)] += len(bets.done.rows)

    def notes(self) -> list[str]:
        """Why payouts were not checked, and how many were more than due."""
        notes = [
            f"{counted(count, 'payout')} not checked: {why}"
            for why, count in (+self._left_out).most_common(3)
        ]
        if self.overpaid:
            notes.append(f"{counted(self.overpaid, 'bet')} paid more than its rule gives")
        return [f"{self.scheme.id}: {note}." for note in notes]

    def _check(self, rule: BetRule, bets: Placed) -> None:
        history, rows = self.history, bets.done.rows
        settlement = rule.settle(bets.done.outcomes, bets.terms, history.stakes.ratios(rows))
        due, paid = settlement.payouts(), history.payouts.values[rows]
        # A rule that names no amount covers only the wins that were paid nothing.
        unpaid = settlement.wins & (paid == 0) & (history.stakes.values[rows] > 0)
        covered = ~settlement.errors.mask & (rule.pays | unpaid)
        self.settled[rows] = covered
        for failure, uncovered in settlement.errors.items():
            self._left_out[failure.message] += len(uncovered)
        unpriced = ~covered & ~settlement.errors.mask
        self._left_out["the site's amounts are not published"] += int(unpriced.sum())
        unit = (10.0 ** -self._places.astype(int))[history.currencies.codes[rows]]
        # Doubles only pick out the rows that may be short; fractions decide.
        differs = covered & (abs(due - paid) > np.maximum(due * 0.9e-6, unit * 0.9))
        assumed = any(
            param.assumed and name not in bets.stated for name, param in rule.params.items()
        )
        in_full = covered & ~differs & (due > 0)
        over, far_over = differs & (paid > due), differs & (paid > 1.25 * due)
        self._wins_paid_in_full += int((in_full | (over & ~far_over)).sum())
        self._wins_that_confirm += int((in_full & (unit * 200 <= due)).sum()) * assumed
        self.overpaid += int(over.sum()) * rule.pays
        self._far_overpaid += int(far_over.sum()) * rule.pays
        places = np.flatnonzero(differs & (paid < due) if rule.pays else covered)
        if len(places):
            amounts = take_rows(settlement.payout, np.searchsorted(settlement.winners, places))
            self._weigh(rule, bets, places, python_values(amounts, len(places)), assumed)

    def _weigh(
        self, rule: BetRule, bets: Placed, places: Array, dues: list[Fraction], assumed: bool
    ) -> None:
        history, rows = self.history, bets.done.rows[places]
        doubted = np.zeros(len(rows), bool)
        if rule.doubt:
            names = {
                **rule.constants,
                **terms_at(bets.terms, places),
                "due": ratios.of_all(dues),
                "paid": history.payouts.ratios(rows),
                "unit": Ratio(1, 10 ** self._places[history.currencies.codes[rows]].astype(object)),
                "stake": history.stakes.ratios(rows),
                "outcome": take_rows(bets.done.outcomes.value, places),
            }
            doubted = holds(rule.doubt.when, names, len(rows))
        narrow = _narrow_wins(rule, bets)[places].tolist()
        for row, due, in_doubt, is_narrow in zip(
            rows.tolist(), dues, doubted.tolist(), narrow, strict=True
        ):
            paid, decimals = (
                history.payouts.exact(row),
                int(self._places[history.currencies.codes[row]]),
            )
            lack, unit = due - Fraction(paid), Fraction(1, 10**decimals)
            if not rule.pays or (lack > due * _TOLERANCE and lack >= unit):
                fits = _other_meaning(
                    Fraction(paid), due, Fraction(history.stakes.exact(row)), unit
                )
                cut = EXACT.scaleb(due // unit, -decimals)
                self.short[row] = Short(cut, paid, assumed, in_doubt, fits, is_narrow)

    def findings(self) -> Iterator[tuple[FindingGroup, dict[str, Decimal]]]:
        """Each group of short payouts, with its shortfall by currency if it is a failure."""
        misread = self._misread()
        by_ruling: dict[Ruling, list[int]] = {}
        for row, short in sorted(self.short.items()):
            discrepancy = SHORT_PAYOUT if short.paid or short.narrow_win else UNPAID_WIN
            ruling = rule_on(discrepancy, self._doubts(row, short, misread))
            by_ruling.setdefault(ruling, []).append(row)
        for (kind, excuse), members in by_ruling.items():
            rows, totals = np.array(members), self._totals(members)
            amounts = ", ".join(
                f"{total:f} {name}".strip() for name, total in totals.items() if total
            )
            summary = (
                f"{counted(len(rows), 'win')} paid less than due"
                + f", by {amounts} in all" * bool(amounts)
            )
            describe = partial(self._described, ending=ending(excuse))
            group = FindingGroup.each(
                kind, self.scheme.id, summary + ending(excuse), rows, describe
            )
            yield group, {} if excuse else totals

    def _misread(self) -> Doubt | None:
        """Why the amounts, taken together, look like something other than payouts."""
        meanings = {short.fits for short in self.short.values()}
        if meanings == {_PROFIT} and not self._wins_paid_in_full:
            return doubt(Reason.PAYOUTS_ARE_PROFITS)
        if meanings == {_MULTIPLIER} and not self._wins_paid_in_full and len(self.short) > 2:
            return doubt(Reason.PAYOUTS_ARE_MULTIPLIERS)
        if self._far_overpaid > max(self._wins_paid_in_full, 1):
            return doubt(Reason.OFTEN_OVERPAID)
        return None

    def _doubts(self, row: int, short: Short, misread: Doubt | None) -> Iterator[Doubt | None]:
        """Why this short payout may not be the site's fault."""
        rule = self.scheme.bet
        assert rule is not None
        if self.history.unfinished.get(row) == "payout" and self._may_be_cut(row, short):
            yield doubt(Reason.FILE_STOPS_IN_CELL)
        yield misread
        yield from self.history.pairs[row].doubts
        yield from scheme_doubts(self.scheme)
        if short.doubted and rule.doubt:
            yield doubt(Reason.SCHEME_SAYS, rule.doubt.reason)
        for name, edge in rule.params.items() if short.assumed else ():
            if edge.assumed == "varies-with-stake":
                yield doubt(Reason.EDGE_VARIES, name, edge.default)
            elif edge.assumed and self._wins_that_confirm < _WINS_THAT_CONFIRM:
                yield doubt(Reason.EDGE_UNCONFIRMED, name, edge.default)

    def _may_be_cut(self, row: int, short: Short) -> bool:
        payouts = self.history.payouts
        if (
            not short.paid
            and (payouts.places[payouts.values == 0] == payouts.places[row]).sum() > 1
        ):
            # It is written just as the losses are.
            return False
        return f"{short.due:f}".startswith(f"{short.paid:f}".removesuffix(".0"))

    def _totals(self, rows: list[int]) -> dict[str, Decimal]:
        totals: dict[str, Decimal] = {}
        for row in rows:
            short, currency = self.short[row], self.history.currencies[row]
            totals[currency] = EXACT.add(
                totals.get(currency, 0), EXACT.subtract(short.due, short.paid)
            )
        return dict(sorted(totals.items()))

    def _described(self, row: int, ending: str) -> dict[str, Any]:
        history, short = self.history, self.short[row]
        stake, currency = history.stakes.exact(row).normalize(EXACT), history.currencies[row]
        paid = short.paid.quantize(short.due, context=EXACT)
        owed = f"was due {short.due:f} {currency}".strip() if short.due else "won"
        return {
            "message": f"a stake of {stake:f} {owed}, and was paid {paid:f}{ending}",
            "stake": f"{stake:f}",
            "due": f"{short.due:f}" if short.due else None,
            "paid": f"{paid:f}",
            "currency": currency or None,
        }
