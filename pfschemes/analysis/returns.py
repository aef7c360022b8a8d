"""The return to player of one bet, counted or simulated."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.graph import NotCountableError
from pfschemes.analysis.model import EXACT_WITHIN, Distribution, Model
from pfschemes.analysis.results import ROUNDING, Return
from pfschemes.analysis.tallies import ReturnTally
from pfschemes.batches import Outcomes
from pfschemes.errors import InputError
from pfschemes.formula.values import Ratio
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.scheme import Params

# For a rule with no multiplier: a stake so large that rounding its payout loses nothing.
_LARGE_STAKE = 10**6
_LARGEST_MULTIPLIER = 1e100
_FEWEST_WINS = 30


@dataclass(frozen=True)
class Pricing:
    """Prices bets by the multiplier, or by the payout if there is a stake or no multiplier."""

    rule: BetRule
    given_stake: Ratio | None
    false_alarm_rate: float

    @property
    def by_payout(self) -> bool:
        return bool(self.rule.payout and (self.given_stake or not self.rule.multiplier))

    @property
    def stake(self) -> Ratio:
        return self.given_stake or Ratio(_LARGE_STAKE if self.by_payout else 1, 1)

    @property
    def has_one_prize(self) -> bool:
        return not any(
            it and "outcome" in it.names for it in (self.rule.multiplier, self.rule.payout)
        )

    def count(self, model: Model, bet: Params) -> tuple[Return, Distribution]:
        trace = model.trace(bet)
        amounts = trace.returns(self.rule.read_terms(bet), self.stake, self.by_payout)
        _check_size(amounts.values)
        rtp = math.fsum((amounts.values * amounts.chances).tolist())
        bound = amounts.error * float(np.abs(amounts.values).max()) + amounts.relative_error * rtp
        # A long shot magnifies what is left out, and may do so a little further than EXACT_WITHIN.
        if not amounts.exact or bound > 10 * EXACT_WITHIN:
            raise NotCountableError(amounts.obstacle)
        wins = float(amounts.chances[amounts.values != 0].sum())
        interval = (_tidy(rtp - bound), _tidy(rtp + bound))
        result = Return(
            self.shown(bet), "exact", _tidy(rtp), _tidy(wins), interval, 0, self._short(interval)
        )
        return result, amounts

    def settle(self, outcomes: Outcomes, bet: Params) -> Array:
        """What each round brings back, less the rounds that the rule does not cover."""
        settled = self.rule.settle(outcomes, bet, self.stake)
        stake = self.stake.numerator / self.stake.denominator
        amounts = settled.payouts() / stake if self.by_payout else settled.multipliers()
        amounts = amounts[~settled.errors.mask] if settled.errors.any() else amounts
        _check_size(amounts)
        return amounts

    def estimate(self, tally: ReturnTally, bet: Params, known: Distribution | None) -> Return:
        """`known` is what counting says of the prizes, if it could be done."""
        from pfschemes.analysis.significance import binomial_interval

        wins, rounds = sum(tally.amounts.values()), max(tally.rounds, 1)
        if wins < _FEWEST_WINS:
            return Return(self.shown(bet), "simulated", None, wins / rounds, None, tally.rounds)
        rtp = math.fsum(amount * count for amount, count in tally.amounts.items()) / rounds
        if self.has_one_prize:
            low, high = binomial_interval(wins, rounds, self.false_alarm_rate)
            interval = (low * max(tally.amounts), high * max(tally.amounts))
        else:
            seen = np.array(list(tally.amounts)), np.array(list(tally.amounts.values())) / rounds
            prizes, chances = (known.values, known.chances) if known else seen
            margin = _margin(prizes, chances, rounds, self.false_alarm_rate)
            interval = (max(rtp - margin, 0), rtp + margin)
        # With several prizes, one too rare to have come up may hold the missing return.
        short = self.has_one_prize and self._short(interval)
        return Return(self.shown(bet), "simulated", rtp, wins / rounds, interval, rounds, short)

    def shown(self, bet: Params) -> dict[str, Any]:
        declared = {**self.rule.settings, **self.rule.params}
        values = {**bet, **self.rule.read_terms(bet)}
        return {
            name: list(value) if isinstance(value := it.read(values[name]), tuple) else value
            for name, it in declared.items()
            if name in values
        }

    def _short(self, interval: tuple[float, float]) -> bool:
        advertised = self.rule.advertised_return
        return advertised is not None and interval[1] < advertised - ROUNDING


def _margin(prizes: Array, chances: Array, rounds: int, level: float) -> float:
    """Bernstein's bound on the error of a mean. A normal one is far too narrow for long shots."""
    variance = max(float(prizes**2 @ chances - (prizes @ chances) ** 2), 0)
    rarity = math.log(2 / level) / rounds
    jump = float(prizes.max()) * rarity / 3
    return jump + math.sqrt(jump**2 + 2 * variance * rarity)


def _check_size(amounts: Array) -> None:
    if len(amounts) and not 0 <= amounts.min() <= amounts.max() < _LARGEST_MULTIPLIER:
        raise InputError(f"the bet rule pays under 0 or over {_LARGEST_MULTIPLIER:g} stakes")


def _tidy(value: float) -> float:
    """Without the noise that summing doubles leaves in the last digits."""
    return float(f"{value:.13g}")
