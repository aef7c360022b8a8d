"""Holds each payout to what its bet was due."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, groups
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup, scheme_doubts
from pfschemes.audit.outcomes import places_shown
from pfschemes.audit.payments import EXACT, FORMS, MULTIPLIER, PAYOUT, Paid, Payments
from pfschemes.audit.policy import (
    ABOUT_THE_RECORDED_RESULT,
    SHORT_PAYOUT,
    UNPAID_WIN,
    Ruling,
    rule_on,
)
from pfschemes.audit.recompute import Recomputed, as_recorded, recompute
from pfschemes.audit.report import Counts
from pfschemes.audit.settling import NO_RULE, Placed, placed_bets, terms_at
from pfschemes.audit.wording import ending
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import PluginError, shown
from pfschemes.formula import ratios
from pfschemes.formula.run import Run
from pfschemes.formula.values import Ratio, python_values, take_rows
from pfschemes.histories.history import History
from pfschemes.histories.money import LOST, WON, is_unsettled
from pfschemes.histories.numbers import ABSENT, UNREADABLE
from pfschemes.schemes.bets import BetRule, Settlement
from pfschemes.schemes.compare import holds
from pfschemes.schemes.scheme import Scheme

# Sites compute in doubles, and some keep a multiplier to seven digits.
_TOLERANCE = 1e-6
# A column's own rounding passes without a word only while it hides less than this share of a win.
_HIDDEN_AT_MOST = 0.05
_WINS_THAT_CONFIRM = 2
_FAR_OVER = 1.25
# A payout this large, or this many stakes, may be a site's limit. So may a tenth of a dear coin.
_LARGE_AMOUNT, _LARGE_MULTIPLE, _LARGE_IN_DEAR_COINS = 1000, 20, 0.1
_DEAR_COINS = ("btc", "eth", "bch", "bnb", "ltc", "sol", "xmr")
_MANY_UNITS = 10**6
_NOT_AN_AMOUNT = (
    "the {} is not an amount from 0 up; a payout includes the stake and is no multiplier, and "
    "--decimal-mark says how to read 1,234"
)


@dataclass
class Short:
    """A payout under what was due. `due` is cut to the finest place that its currency shows."""

    due: Decimal
    paid: Decimal
    multiplier: float
    doubts: list[Doubt] = field(default_factory=list)
    # True if it rests on a default edge; and if, under a higher edge, the bet would have lost.
    assumed: bool = False
    narrow_win: bool = False
    # True if it is right for some stake that its column would show the same.
    stake_may_be_rounded: bool = False
    # What else the amount would be right as, if anything.
    fits: Reason | None = None


class Payouts:
    """Checks the payouts of one scheme, batch by batch, then weighs the short ones together."""

    def __init__(self, history: History, scheme: Scheme, rows: Array, paid: Array) -> None:
        """Puts into `paid` the amount of each row whose payout the bet rule covers."""
        self.history, self.scheme, self.paid = history, scheme, paid
        self.short: dict[int, Short] = {}
        self._payments = Payments(history, rows)
        self._left_out: dict[str, list[Array]] = {}
        self._tally = Counter[str]()
        self._statuses_paid_in_full: set[int] = set()
        self._checkable = np.zeros(len(history), bool)
        self.claimed = self._screen(rows)

    def _screen(self, rows: Array) -> int:
        """Set aside the rows whose money cannot be checked, and count all that make a claim."""
        history = self.history
        stated = history.states_money
        files = len(history.files.values)
        in_file, in_game = (
            np.bincount(history.files.codes[own], stated[own], files)[history.files.codes[rows]] > 0
            for own in (slice(None), rows)
        )
        # An empty payout is a claim left open, unless nothing shows that anything was bet.
        empty = (in_file & history.stakes.stated[rows]) | (
            in_game & ~np.isnan(history.targets[rows])
        )
        if self._payments.forms == [MULTIPLIER]:
            # So is a win's, unless all that the file says is which bets won.
            empty &= ~history.statuses.take(rows).array(WON.__eq__, bool)
        claiming = rows[stated[rows] | empty | history.money_problems.take(rows).array(bool, bool)]
        self._checkable[claiming] = True
        for code, places in groups(history.money_problems.codes[claiming]):
            if problem := history.money_problems.values[code]:
                self._leave_out(problem, claiming[places])
        for code, places in groups(history.statuses.codes[claiming]):
            if is_unsettled(status := history.statuses.values[code]):
                self._leave_out(f"the bet is marked {shown(status)}", claiming[places])
        readable = np.any(
            [own.places[claiming] >= 0 for own in self._payments.columns.values()], axis=0
        )
        self._leave_out("the payout is empty", claiming[~stated[claiming]])
        self._leave_out(_NOT_AN_AMOUNT.format("payout"), claiming[~readable])
        stakes = history.stakes.places[claiming]
        self._leave_out(_NOT_AN_AMOUNT.format("stake"), claiming[stakes == UNREADABLE])
        needs_stake = history.payouts.stated[claiming] | history.profits.stated[claiming]
        self._leave_out("the stake is missing", claiming[(stakes == ABSENT) & needs_stake])
        return len(claiming)

    def _leave_out(self, reason: str, rows: Array) -> None:
        if len(rows := rows[self._checkable[rows]]):
            self._left_out.setdefault(reason, []).append(rows)
            self._checkable[rows], self.paid[rows] = False, np.nan

    def add(self, done: Recomputed) -> None:
        """Check rows on these outcomes, which are the true ones or else the recorded ones."""
        stated = done.take(np.flatnonzero(self._checkable[done.rows]))
        for bets in placed_bets(self.history, self.scheme, stated, self._leave_out):
            assert self.scheme.bet is not None
            try:
                with self.scheme.faults_located():
                    self._check(self.scheme.bet, bets)
            except PluginError as error:
                self._leave_out(str(error), bets.done.rows)

    def add_recorded(self, rows: Array, doubts: list[tuple[Doubt, Array]]) -> None:
        """Check rows by the site's own results. `doubts` has reasons why some may be misread."""
        rows = rows[self._checkable[rows]]
        if self.scheme.bet is None:
            self._leave_out(NO_RULE, rows)
        for done in as_recorded(self.history, self.scheme, rows[self._checkable[rows]]):
            self.add(done)
        misread = [own for found, own in doubts if found.reason in ABOUT_THE_RECORDED_RESULT]
        in_doubt = set(np.concatenate([rows[:0], *misread, self._too_close_to_call(rows)]).tolist())
        for row in self.short.keys() & set(rows.tolist()) if self.short else ():
            read = {found.reason for found in self.history.pairs[row].doubts}
            if row in in_doubt or read & ABOUT_THE_RECORDED_RESULT - {Reason.READER_SAYS}:
                self.short[row].doubts.insert(0, doubt(Reason.RESULT_IN_DOUBT))

    def _too_close_to_call(self, rows: Array) -> Array:
        """Rows whose result is shown to too few places to tell its side of the target."""
        history, found = self.history, [rows[:0]]
        step = self.scheme.result.step or 0.01
        for _, places in groups(history.files.codes[rows]) if self.short else ():
            own = rows[places]
            if (
                shown_places := places_shown(history, own)
            ) is not None and 10.0**-shown_places > step:
                results = history.claim_numbers[history.claims.codes[own]]
                found.append(own[abs(results - history.targets[own]) < 10.0**-shown_places])
        return np.concatenate(found)

    def cost_of_false_results(self, rows: Array) -> dict[int, Decimal]:
        """What each of these bets was paid less than its true result was due."""
        rule, costs = self.scheme.bet, {}
        rows = rows[self._checkable[rows] & self.history.stakes.stated[rows]]
        for done in recompute(self.history, self.scheme, rows) if rule and rule.pays else ():
            for bets in placed_bets(self.history, self.scheme, done):
                assert rule is not None
                with suppress(PluginError), self.scheme.faults_located():
                    settlement = rule.settle(
                        bets.done.outcomes, bets.terms, self._payments.stakes(bets.done.rows)
                    )
                    for row, due in zip(
                        bets.done.rows.tolist(), settlement.exact_payouts(), strict=True
                    ):
                        paid = self._payments.exact(self._payments.first_form(row), row)
                        costs[row] = EXACT.subtract(self._cut(due, row), paid)
        return {row: cost for row, cost in costs.items() if cost > 0}

    def _cut(self, due: Fraction, row: int) -> Decimal:
        [places] = self._payments.finest_places(np.array([row])).tolist()
        return EXACT.scaleb(due * 10**places // 1, -places)

    def _check(self, rule: BetRule, bets: Placed) -> None:
        history, payments, rows = self.history, self._payments, bets.done.rows
        settlement = rule.settle(bets.done.outcomes, bets.terms, payments.stakes(rows))
        for error, places in settlement.errors.items():
            self._leave_out(error.message, rows[places])
        due = settlement.payouts()
        unit = 10.0 ** -payments.finest_places(rows)
        # The first form that a row states decides. Another form that is short only raises a doubt.
        decided = ~self._checkable[rows]
        for form in payments.forms:
            paid = payments.paid(form, rows, due)
            stated = ~np.isnan(paid.amounts) & self._checkable[rows]
            first = stated & ~decided
            decided |= stated
            self.paid[rows[first]] = paid.amounts[first]
            if rule.pays:
                short = stated & _is_short(due, paid, unit)
                self._count(bets, due, paid, unit, first & ~short)
            else:
                # A rule that names no amount covers losses, and wins that were paid nothing.
                won = first & settlement.wins & (history.stakes.values[rows] != 0)
                self._leave_out(
                    "the site's amounts are not published", rows[won & (paid.amounts > 0)]
                )
                short = won & (paid.amounts == 0)
            self._note_short(rule, bets, settlement, form, paid, short, first)
            if form == PAYOUT and rule.payout and rule.pays:
                self._check_units(rule, bets, due, paid, first & ~short)

    def _count(self, bets: Placed, due: Array, paid: Paid, unit: Array, chosen: Array) -> None:
        """Count what the payouts that are not short show about how the rest should be read."""
        history, rows, amounts = self.history, bets.done.rows, paid.amounts
        over = chosen & (
            amounts - due > np.maximum(due * _TOLERANCE, np.maximum(unit, paid.step) * 0.9)
        )
        far_over, in_full = over & (amounts > _FAR_OVER * due), chosen & ~over & (due > 0)
        stakes = history.stakes.values[rows]
        stake_step = 10.0 ** -self._payments.places(history.stakes, rows)
        found = {
            "overpaid": over,
            "far overpaid": far_over,
            "a little overpaid": over & ~far_over,
            "losses paid": far_over & (due == 0) & (amounts > stakes),
            "paid in full": in_full | (over & ~far_over),
            "confirm the edge": in_full
            & (unit * 200 <= due)
            & _rests_on_assumption(self.scheme, bets),
            "confirm the stakes": in_full & (paid.step * 100 <= stake_step),
        }
        self._tally.update({name: int(np.count_nonzero(mask)) for name, mask in found.items()})
        self._statuses_paid_in_full.update(
            np.unique(history.statuses.codes[rows[in_full]]).tolist()
        )

    def _note_short(
        self,
        rule: BetRule,
        bets: Placed,
        settlement: Settlement,
        form: str,
        paid: Paid,
        short: Array,
        first: Array,
    ) -> None:
        history, payments, places = self.history, self._payments, np.flatnonzero(short)
        if not len(places):
            return
        rows = bets.done.rows[places]
        amounts = take_rows(settlement.payout, np.searchsorted(settlement.winners, places))
        dues, multipliers = python_values(amounts, len(places)), settlement.multipliers()[places]
        stake_places = payments.places(history.stakes, rows)
        # A stake that is written with no cents is what the player typed.
        slack = np.where(stake_places >= 2, multipliers * 10.0**-stake_places / 2, 0)
        lack = settlement.payouts()[places] - paid.amounts[places]
        in_step, in_slack = (
            lack < paid.step[places] * 0.999,
            lack < paid.step[places] * 0.999 + slack,
        )
        doubted = _doubted(rule, bets, places, dues, paid, payments)
        narrow, assumed = _narrow_wins(rule, bets)[places], _rests_on_assumption(self.scheme, bets)
        for number, (row, due) in enumerate(zip(rows.tolist(), dues, strict=True)):
            if row in self.short:
                continue
            amount = payments.exact(form, row)
            found = Short(
                self._cut(due, row), amount, float(multipliers[number]), [], assumed, narrow[number]
            )
            if not first[places[number]]:
                found.doubts.append(doubt(Reason.FORMS_DISAGREE, form, payments.first_form(row)))
            if in_step[number] and rule.pays and (amount or paid.has_cents[places[number]]):
                found.doubts.append(
                    doubt(Reason.AMOUNTS_ROUNDED if amount else Reason.TOO_SMALL_TO_SHOW)
                )
            if rule.doubt and doubted[number]:
                found.doubts.append(doubt(Reason.SCHEME_SAYS, rule.doubt.reason))
            found.stake_may_be_rounded = bool(in_slack[number])
            if form == PAYOUT:
                found.fits = _other_meaning(found, history.stakes.exact(row))
            self.short[row] = found

    def _check_units(
        self, rule: BetRule, bets: Placed, due: Array, paid: Paid, chosen: Array
    ) -> None:
        """A rule may round to the site's own units, which in a larger unit hides a real loss."""
        if not rule.flat_before_rounding:
            return
        rows, stakes = bets.done.rows, self._payments.stakes(bets.done.rows)
        scaled = ratios.multiply(Run(len(rows)), stakes, Ratio(_MANY_UNITS, 1))
        unrounded = rule.settle(bets.done.outcomes, bets.terms, scaled).payouts() / _MANY_UNITS
        lack = unrounded - paid.amounts
        # Amounts with no cents are the site's units, unless rounding would take much of the win.
        shows = np.where(paid.has_cents, paid.step, np.maximum(unrounded * _HIDDEN_AT_MOST, 0.01))
        for place in np.flatnonzero(
            chosen & (lack > np.maximum(shows, due * _TOLERANCE) * 1.001)
        ).tolist():
            row = int(rows[place])
            cut = self._cut(Fraction(repr(round(float(unrounded[place]), 12))), row)
            multiplier = float(unrounded[place] / self.history.stakes.values[row])
            amount = self._payments.exact(PAYOUT, row)
            self.short[row] = Short(cut, amount, multiplier, [doubt(Reason.SITE_UNITS_ASSUMED)])

    def counts(self, rows: Array) -> Counts:
        checked = int(np.isfinite(self.paid[rows]).sum())
        return Counts(checked - len(self.short), len(self.short), self.claimed - checked)

    def notes(self) -> list[str]:
        overpaid = self._tally["overpaid"]
        note = f"{self.scheme.id}: {counted(overpaid, 'bet')} paid more than its rule gives."
        return [note] if overpaid else []

    def unchecked(self, rows: Array, reported: Array) -> Iterator[FindingGroup]:
        """`reported` marks the rows of the history whose results have a finding of their own."""
        self._leave_out("its result could not be read", rows[np.isnan(self.paid[rows])])
        for reason, parts in self._left_out.items():
            found = np.sort(np.concatenate(parts))
            if not len(found := found[~reported[found]]):
                continue
            message = f"{counted(len(found), 'payout')} not checked: {reason}."
            yield FindingGroup.single("payout-unchecked", self.scheme.id, message, found)
        if not self.short and self._often_overpaid:
            ruling = rule_on(SHORT_PAYOUT, [doubt(Reason.OFTEN_OVERPAID)])
            message = f"No bet was paid less than its rule gives{ending(ruling.doubt)}"
            yield FindingGroup.single(ruling.kind, self.scheme.id, message, rows, bets=0)

    def findings(self) -> Iterator[tuple[FindingGroup, dict[int, Decimal]]]:
        """Each group of short payouts, with what is owed on each of its rows if it is a failure."""
        shared, capped = self._misreadings(), self._capped()
        by_ruling: dict[Ruling, list[int]] = {}
        for row, short in sorted(self.short.items()):
            discrepancy = SHORT_PAYOUT if short.paid or short.narrow_win else UNPAID_WIN
            doubts = [
                *self._doubts(row, short, shared),
                doubt(Reason.MAY_BE_CAPPED) if row in capped else None,
            ]
            by_ruling.setdefault(rule_on(discrepancy, doubts), []).append(row)
        for (kind, excuse), members in by_ruling.items():
            owed = {
                row: EXACT.subtract(self.short[row].due, self.short[row].paid) for row in members
            }
            totals = by_currency(self.history, owed).items()
            amounts = ", ".join(f"{total:f} {name}".strip() for name, total in totals if total > 0)
            summary = f"{counted(len(members), 'win')} paid less than due"
            summary += f", by {amounts} in all" if amounts else ""
            describe = partial(self._described, but=ending(excuse))
            group = FindingGroup.each(
                kind, self.scheme.id, summary + ending(excuse), np.array(members), describe
            )
            yield group, {} if excuse else owed

    @property
    def _often_overpaid(self) -> bool:
        return self._tally["far overpaid"] > max(self._tally["paid in full"], 1)

    def _misreadings(self) -> list[Doubt]:
        """Why the amounts or the terms, taken together, look like something that they are not."""
        tally, found = self._tally, []
        meanings = {short.fits for short in self.short.values()}
        if len(meanings) == 1 and (meaning := meanings.pop()) and not tally["paid in full"]:
            found.append(doubt(meaning))
        if tally["losses paid"] >= max(len(self.short) / 5, 2):
            found.append(doubt(Reason.LOSSES_PAID))
        if self._often_overpaid:
            found.append(doubt(Reason.OFTEN_OVERPAID))
        return found

    def _capped(self) -> set[int]:
        """The short wins that look cut to a limit on payouts or on profits."""
        history, found = self.history, set()
        currencies, stakes = history.currencies, np.nan_to_num(history.stakes.values)
        for deducted in (np.zeros(len(history)), stakes) if self.short else ():
            amounts, largest = self.paid - deducted, np.zeros(len(currencies.values))
            np.fmax.at(largest, currencies.codes, amounts)
            for row in self.short:
                is_largest = amounts[row] >= largest[currencies.codes[row]] * (1 - 1e-9)
                if is_largest and _may_be_a_limit(amounts[row], stakes[row], currencies[row]):
                    found.add(row)
        return found

    def _doubts(self, row: int, short: Short, shared: list[Doubt]) -> Iterator[Doubt]:
        """Why this short payout may not be the site's fault."""
        history, tally = self.history, self._tally
        if history.unfinished.get(row) in FORMS and self._may_be_cut(row, short):
            yield doubt(Reason.FILE_STOPS_IN_CELL)
        yield from (*shared, *history.pairs[row].doubts, *scheme_doubts(self.scheme), *short.doubts)
        status = history.statuses[row]
        usual = self._statuses_paid_in_full
        if status not in ("", WON, LOST) and usual and history.statuses.codes[row] not in usual:
            yield doubt(Reason.STATUS_UNKNOWN, shown(status))
        stakes_are_exact = (
            tally["confirm the stakes"] >= _WINS_THAT_CONFIRM and not tally["a little overpaid"]
        )
        if short.stake_may_be_rounded and not stakes_are_exact:
            yield doubt(Reason.AMOUNTS_ROUNDED)
        for name, edge in (
            self.scheme.bet.params.items() if short.assumed and self.scheme.bet else ()
        ):
            if edge.assumed == "varies-with-stake":
                yield doubt(Reason.EDGE_VARIES, name, edge.default)
            elif edge.assumed and tally["confirm the edge"] < _WINS_THAT_CONFIRM:
                yield doubt(Reason.EDGE_UNCONFIRMED, name, edge.default)

    def _may_be_cut(self, row: int, short: Short) -> bool:
        payouts = self.history.payouts
        if self.history.unfinished[row] != PAYOUT:
            return True
        if (
            not short.paid
            and (payouts.places[payouts.values == 0] == payouts.places[row]).sum() > 1
        ):
            # It is written just as the losses are.
            return False
        return f"{short.due:f}".startswith(f"{short.paid:f}".removesuffix(".0"))

    def _described(self, row: int, but: str) -> dict[str, Any]:
        history, short = self.history, self.short[row]
        currency, has_stake = history.currencies[row], history.stakes.places[row] >= 0
        stake = history.stakes.exact(row).normalize(EXACT) if has_stake else Decimal(1)
        paid = short.paid.quantize(short.due, context=EXACT)
        owed = f"was due {short.due:f} {currency}".strip() if short.due else "won"
        return {
            "message": f"a stake of {stake:f} {owed}, and was paid {paid:f}{but}",
            "stake": f"{stake:f}",
            "multiplier": short.multiplier or None,
            "due": f"{short.due:f}" if short.due else None,
            "paid": f"{paid:f}",
            "currency": currency or None,
        }


def by_currency(history: History, amounts: Mapping[int, Decimal]) -> dict[str, Decimal]:
    totals: dict[str, Decimal] = {}
    for row, amount in amounts.items():
        totals[history.currencies[row]] = EXACT.add(totals.get(history.currencies[row], 0), amount)
    return dict(sorted(totals.items()))


def _is_short(due: Array, paid: Paid, unit: Array) -> Array:
    lack = due - paid.amounts
    # Where the column shows fewer places than the site keeps, it may be that much lower still.
    passes = paid.has_cents & paid.is_shown_often & (paid.step <= due * _HIDDEN_AT_MOST)
    allowed = np.where(passes, np.maximum(unit, paid.step), unit)
    short: Array = (lack > due * _TOLERANCE) & (lack >= allowed - due * 1e-14)
    return short


def _may_be_a_limit(amount: float, stake: float, currency: str) -> bool:
    """A limit is large and round, such as 10,000 or 2.5 million."""
    least = _LARGE_IN_DEAR_COINS if currency in _DEAR_COINS else _LARGE_AMOUNT
    is_large = amount >= least or amount >= _LARGE_MULTIPLE * stake > 0
    digits = f"{amount:.9e}".replace(".", "").partition("e")[0].rstrip("0")
    return is_large and amount != stake and (len(digits) == 1 or digits[1:] == "5")


def _rests_on_assumption(scheme: Scheme, bets: Placed) -> bool:
    choices = scheme.bet.params.items() if scheme.bet else ()
    return any(param.assumed and name not in bets.stated for name, param in choices)


def _other_meaning(short: Short, stake: Decimal) -> Reason | None:
    unit = Decimal(1).scaleb(int(short.due.as_tuple().exponent))
    if abs(short.due - stake - short.paid) <= max(unit, short.due / 10**4):
        return Reason.PAYOUTS_ARE_PROFITS
    # Near a stake of 1, any payout is about its multiplier.
    is_multiplier = stake > 1.1 and abs(short.multiplier - float(short.paid)) <= 0.01
    return Reason.PAYOUTS_ARE_MULTIPLIERS if is_multiplier else None


def _doubted(
    rule: BetRule, bets: Placed, places: Array, dues: list[Fraction], paid: Paid, payments: Payments
) -> Array:
    """The short payouts that the rule's own `doubt` covers."""
    if not rule.doubt:
        return np.zeros(len(places), bool)
    rows = bets.done.rows[places]
    names = {
        **rule.constants,
        **terms_at(bets.terms, places),
        "due": ratios.of_all(dues),
        "paid": ratios.of(Run(len(rows)), paid.amounts[places]),
        "unit": Ratio(1, 10 ** payments.finest_places(rows).astype(object)),
        "stake": payments.stakes(rows),
        "outcome": take_rows(bets.done.outcomes.value, places),
    }
    return holds(rule.doubt.when, names, len(rows))


def _narrow_wins(rule: BetRule, bets: Placed) -> Array:
    """The bets that would lose at the highest value allowed for an edge that we only assumed."""
    unstated = (rule.params[name] for name in rule.wins.names & rule.params.keys() - bets.stated)
    highest = {param.name: param.maximum for param in unstated if param.assumed and param.maximum}
    if not highest:
        return np.zeros(len(bets.done.rows), bool)
    return ~rule.settle(bets.done.outcomes, {**bets.terms, **highest}).wins
