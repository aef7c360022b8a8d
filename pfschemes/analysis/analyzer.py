"""Analyses one scheme: counts what can be counted, and simulates the rest."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pfschemes._util.jobs import Progress, no_progress
from pfschemes._util.text import read_number
from pfschemes.analysis.bets import BetChooser, Pricing, Wager, game_params
from pfschemes.analysis.graph import NotCountableError
from pfschemes.analysis.outline import Outline, outline
from pfschemes.analysis.results import Analysis, Bar, Return, Test
from pfschemes.analysis.simulation import Roller, defined
from pfschemes.analysis.tallies import SeriesTally
from pfschemes.analysis.tracing import Distribution, Model
from pfschemes.batches import Outcomes
from pfschemes.errors import InputError, shown
from pfschemes.formula.values import Ratio
from pfschemes.schemes.catalogue import get_scheme
from pfschemes.schemes.scheme import Params, Scheme

FALSE_ALARM_RATE = 1e-4
MOST_ROUNDS = 10**13
_ROUNDS, _SLOW_ROUNDS = 1_000_000, 100_000
_PREVIEW, _SHORT_PREVIEW = 4096, 256
# The most rounds on which to settle a bet that only checks an exact return, or fills the table.
_SIDE_ROUNDS = 200_000
_MOST_LISTED = 100_001


def analyze(
    scheme: Scheme | str | os.PathLike[str],
    params: Params | None = None,
    *,
    rounds: int | None = None,
    seed: int = 0,
    false_alarm_rate: float = FALSE_ALARM_RATE,
    progress: Progress = no_progress,
) -> Analysis:
    """The odds, bias and return of a scheme.

    `params` holds the game's settings, the bet's terms, and `stake` to apply the payout rule.
    `rounds` forces a simulation of that size, whose seeds follow from `seed`. A fair scheme is
    called biased with a probability of at most `false_alarm_rate`.
    """
    if rounds is not None and (type(rounds) is not int or not 0 < rounds <= MOST_ROUNDS):
        raise InputError(f"rounds: expected a whole number from 1 to {MOST_ROUNDS:,}")
    if not 1e-9 <= false_alarm_rate <= 0.5:
        raise InputError("the false-alarm rate must be from 0.000000001 to 0.5")
    found = scheme if isinstance(scheme, Scheme) else get_scheme(scheme)
    given = {name: value for name, value in (params or {}).items() if value is not None}
    stake = None if "stake" in found.params else _read_stake(given.pop("stake", None))
    analyzer = _Analyzer(found, given, seed, progress)
    if found.bet and found.bet.pays:
        analyzer.price(Pricing(found.bet, stake, false_alarm_rate))
    if count := rounds or analyzer.rounds_needed():
        analyzer.simulate(count, false_alarm_rate)
    return analyzer.result(false_alarm_rate)


def _read_stake(given: Any) -> Ratio | None:
    stake = None if given is None else read_number(str(given))
    if given is not None and (stake is None or stake <= 0):
        raise InputError(f"stake: expected a number above 0, got {shown(given)}")
    return Ratio(*stake.as_integer_ratio()) if stake else None


class _Analyzer:
    """One analysis while it is made: first the outcome, then its bets, then the simulation."""

    def __init__(self, scheme: Scheme, given: Params, seed: int, progress: Progress) -> None:
        self.scheme, self.given, self.progress = scheme, given, progress
        self.params = game_params(scheme, given)
        self.roller = Roller.of(scheme, seed, self.params)
        self.quick_digest = bool(scheme.calculation.digest.algorithm.declared.on_columns)
        self.by_formula = scheme.calculation.formulas is not None
        # A plugin's digest may take milliseconds. Formulas can be read, so a short preview will do.
        size = _SHORT_PREVIEW if self.by_formula and not self.quick_digest else _PREVIEW
        self.preview: Outcomes = defined(self.roller.preview(self.params, size))
        if not self.preview.is_list and any(isinstance(outcome, list) for outcome in self.preview):
            raise InputError("the outcomes differ in length, so they cannot be compared")
        if self.preview.is_list and not self.preview.value:
            raise InputError("the outcome is an empty list, so there is nothing to analyse")
        self.model = Model(scheme, *self.roller.inspect_digest(self.params))
        if len(self.preview) < size:
            self.model.obstacle = "some rounds have no outcome"
        self.outline: Outline = outline(self.model, self.params, self.preview)
        self.notes: list[str] = []
        self.pricing: Pricing | None = None
        self.bet: Return | None = None
        self.prizes: Distribution | None = None
        self.simulated_bet: Return | None = None
        self.varied: list[str] = []
        self.table: list[Return] = []
        self.uncounted: list[Params] = []
        self.series: SeriesTally | None = None
        self.tests: list[Test] = []
        self.rounds = self.undefined = 0

    def price(self, pricing: Pricing) -> None:
        """Choose the bets, and count the return of each where that can be done."""
        chooser = BetChooser(self.roller, pricing.rule, self.preview, self.outline.span)
        try:
            self.params = chooser.usual(self.params)
        except InputError as error:
            if not self.given.keys().isdisjoint(pricing.rule.params):
                raise
            self.notes.append(f"There is no return, because no bet was given: {error}.")
            return
        self.pricing = pricing
        try:
            self.bet, self.prizes = pricing.count(self.model, self.params)
            self.notes += _notes_on_approximations("the return", self.prizes)
        except NotCountableError as error:
            self.notes.append(f"The return is simulated, because {error}.")
        self.varied, table = chooser.table(self.params, self.given, vary_game=bool(self.bet))
        if not self.bet:
            self.uncounted = table
            return
        for done, bet in enumerate(table):
            self.progress("counting returns", done, len(table))
            try:
                self.table.append(pricing.count(self.model, bet)[0])
            except NotCountableError as error:
                self.notes.append(f"The table leaves out bets that cannot be counted: {error}.")

    def rounds_needed(self) -> int:
        known = self.outline.counted and None not in self.outline.evenness
        if known and not self.preview.is_list and (self.bet or not self.pricing):
            return 0
        cheap = self.quick_digest and self.by_formula and not self.preview.is_list
        return _ROUNDS if cheap else _SLOW_ROUNDS

    def simulate(self, rounds: int, false_alarm_rate: float) -> None:
        from pfschemes.analysis.significance import run_tests

        wagers = []
        if self.pricing:
            wagers.append(Wager(self.pricing, self.params, _SIDE_ROUNDS if self.bet else rounds))
            wagers += [Wager(self.pricing, bet, _SIDE_ROUNDS) for bet in self.uncounted]
        self.series, deal = SeriesTally(self.outline.cells, self.outline.shares), self.outline.deal
        for chunk in self.roller.play(self.params, rounds):
            outcomes = defined(chunk)
            if len(outcomes):
                columns = outcomes.value if outcomes.is_list else [outcomes.value]
                self.series.add(columns[0])
                if deal:
                    deal.add(columns)
            with self.scheme.faults_located():
                for wager in wagers:
                    wager.settle(chunk, self.rounds)
            self.undefined += len(chunk) - len(outcomes)
            self.rounds += len(chunk)
            self.progress("simulating", self.rounds, rounds)
        if self.undefined < rounds:
            self.tests = run_tests(self.series, deal, false_alarm_rate)
        if wagers:
            first, *others = (wager.estimate(self.prizes) for wager in wagers)
            self.bet, self.simulated_bet = (self.bet, first) if self.bet else (first, None)
            self.table += [first if row.params == first.params else row for row in others]

    def result(self, false_alarm_rate: float) -> Analysis:
        scheme, outline = self.scheme, self.outline
        used = {**scheme.read_params(self.params), **(self.bet.params if self.bet else {})}
        relevant = scheme.batch_params | (scheme.bet.names if scheme.bet else frozenset())
        params = {name: value for name, value in used.items() if name in relevant}
        of, bars = _histogram(outline, self.series, self.preview.is_list)

        def trimmed(bet: Return) -> Return:
            return replace(
                bet, params={name: bet.params.get(name, value) for name, value in params.items()}
            )

        return Analysis(
            scheme=scheme.id,
            title=scheme.title,
            params=params,
            chosen=tuple(name for name in params if name in self.params.keys() - self.given.keys()),
            rounds=self.rounds,
            seed=self.roller.seed,
            undefined=self.undefined,
            false_alarm_rate=false_alarm_rate,
            evenness=tuple(filter(None, outline.evenness)),
            tests=tuple(self.tests),
            frequencies_checked=outline.has_standard
            and (outline.counted is not None or any(test.has_power for test in self.tests)),
            distribution=None if self.preview.is_list else _listed(outline),
            histogram_of=of,
            histogram=tuple(bars),
            bet=self.bet and trimmed(self.bet),
            simulated_bet=self.simulated_bet and trimmed(self.simulated_bet),
            advertised_return=scheme.bet.advertised_return if scheme.bet else None,
            varied=tuple(self.varied),
            by_setting=tuple(map(trimmed, self.table)),
            notes=(
                *_notes_on_outcome(outline),
                *dict.fromkeys(self.notes),
                *_notes_on_pricing(scheme, self.pricing, simulated=self.prizes is None),
            ),
        )


def _listed(outline: Outline) -> dict[str, list[Any]] | None:
    if outline.counted is None or len(outline.cells) > _MOST_LISTED:
        return None
    values, chances = outline.cells.starts.tolist(), outline.counted.chances.tolist()
    if outline.cells.are_ranges:
        return {"from": [None, *values[1:]], "probabilities": chances}
    return {"values": values, "probabilities": chances}


def _histogram(
    outline: Outline, series: SeriesTally | None, is_list: bool
) -> tuple[str, list[Bar]]:
    cells, fair = outline.cells, outline.cells.fair
    exact = outline.counted.chances if outline.counted else None
    counts = series.counts if series else None
    of = "first item" if is_list else "outcome"
    if outline.deal:
        of, cells, counts = "item", outline.deal.items, outline.deal.singles
        exact, fair = None, np.full(len(cells), 1 / len(cells))
    simulated = None if counts is None else counts / max(counts.sum(), 1)
    weights = simulated if exact is None else exact
    assert weights is not None
    bars = []
    for first, last in cells.bars(weights):
        shares = [
            None if chances is None else float(chances[first : last + 1].sum())
            for chances in (exact, simulated, fair)
        ]
        if shares[0] or shares[1] or (shares[2] or 0) > 1e-50:
            bars.append(Bar(cells.label(first, last), *shares))
    return of, bars


def _notes_on_outcome(outline: Outline) -> Iterator[str]:
    if outline.counted or any(outline.evenness):
        yield "Exact figures take the digest to be uniform, and count its values."
    if outline.counted:
        yield from _notes_on_approximations("the distribution", outline.counted)
    if outline.obstacle:
        yield f"The distribution is simulated, because {outline.obstacle}."
    if None in outline.evenness:
        yield "A draw is cut into too many values to count whether each gets its fair share."
    if outline.deal_presumed:
        yield "The outcomes look like a deal, so all items and pairs are taken to be meant alike."
    if outline.die_presumed:
        yield "Nearly all the outcomes are equally likely, so all are taken to be meant alike."
    if outline.cells.presumed_even:
        yield "The outcomes look like a die's, so all but the two ends are taken to be meant alike."
    if not outline.has_standard:
        yield "We cannot tell how often each outcome should come, so frequencies are not tested."


def _notes_on_approximations(figure: str, counted: Distribution) -> Iterator[str]:
    for reason, bound in counted.approximations.items():
        yield f"Counting {figure} ignores that {reason}; no chance is off by over {bound:.1e}."
    if counted.relative_error:
        yield (
            f"Counting {figure} takes each choice of a draw as uniform, "
            f"which puts no chance off by a share of over {counted.relative_error:.1e}."
        )


def _notes_on_pricing(scheme: Scheme, pricing: Pricing | None, simulated: bool) -> Iterator[str]:
    if not scheme.bet or not scheme.bet.pays:
        yield "The scheme has no payout rule, so it has no return."
    if pricing is None:
        return
    rule = pricing.rule
    if simulated and not pricing.has_one_prize:
        yield "A prize too rare to have come up would make the return higher than simulated."
    if rule.payout and not pricing.by_payout:
        yield "Returns follow the multiplier. Give a stake to apply the payout rule's rounding too."
    if pricing.by_payout and not pricing.given_stake:
        yield f"Returns are those of a stake of {pricing.stake.numerator:,}."
    for name, parameter in {**rule.settings, **rule.params}.items():
        if parameter.assumed and name in rule.names:
            yield f"The default {name} is our assumption and not the site's word."
    if rule.doubt:
        yield f"The payout rule is in doubt: {rule.doubt.reason.rstrip('.')}."
