"""Plays many rounds, and keeps only their tallies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pfschemes._util.progress import Progress
from pfschemes.analysis.outline import Outline
from pfschemes.analysis.returns import Pricing
from pfschemes.analysis.rounds import Dealer, defined
from pfschemes.analysis.tallies import DealTally, ReturnTally, SeriesTally
from pfschemes.batches import Outcomes
from pfschemes.errors import InputError
from pfschemes.schemes.scheme import Params


@dataclass(frozen=True)
class Wager:
    """A bet to settle on the first `rounds` rounds. Settling costs more than rolling does."""

    pricing: Pricing
    bet: Params
    rounds: int
    tally: ReturnTally

    def add(self, outcomes: Outcomes, done: int) -> None:
        if done + len(outcomes) > self.rounds:
            outcomes = outcomes.take(np.arange(self.rounds - done))
        self.tally.add(self.pricing.settle(outcomes, self.bet))


class Simulation:
    def __init__(self, outline: Outline, wagers: Sequence[Wager]) -> None:
        self.series = SeriesTally(outline.cells, outline.shares)
        self.deal = DealTally(outline.deal) if outline.deal else None
        self.wagers = wagers
        self.undefined = 0

    def run(self, dealer: Dealer, params: Params, rounds: int, progress: Progress) -> None:
        done = 0
        # The scheme computes chunks ahead on all cores, and hands them over in order.
        for chunk in dealer.play(params, rounds):
            outcomes = defined(chunk)
            self.undefined += len(chunk) - len(outcomes)
            if len(outcomes):
                self._add(outcomes)
            for wager in self.wagers:
                if done < wager.rounds:
                    with dealer.scheme.faults_located():
                        wager.add(chunk, done)
            done += len(chunk)
            progress("simulating", done, rounds)

    def _add(self, outcomes: Outcomes) -> None:
        columns = outcomes.value if outcomes.is_list else [outcomes.value]
        self.series.add(columns[0])
        if self.deal:
            if len(columns) != self.deal.deal.length:
                raise InputError("the outcomes differ in length, so they cannot be compared")
            self.deal.add(columns)
