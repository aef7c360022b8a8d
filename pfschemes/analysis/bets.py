"""Chooses the settings and the bets that the user left open, and works out what each returns."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.graph import NotCountableError
from pfschemes.analysis.results import ROUNDING, Return
from pfschemes.analysis.simulation import Roller, defined
from pfschemes.analysis.tracing import EXACT_WITHIN, Distribution, Model
from pfschemes.batches import Outcomes
from pfschemes.errors import InputError, SchemeError, UndefinedOutcomeError
from pfschemes.formula.values import Ratio
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Params, Scheme

_MULTIPLIERS = (2, 1.01, 1.1, 1.5, 3, 5, 10, 100, 1000)
_SHARES = (0.5, 0.02, 0.1, 0.25, 0.75, 0.9, 0.98)
_DEPTHS = 30
# With more combinations than this, the table varies one parameter at a time.
_LARGEST_TABLE = 64
_TRIAL_ROUNDS = 64
_MOST_TRIED = 501
# For a rule with no multiplier: a stake so large that rounding its payout loses nothing.
_LARGE_STAKE = 10**6
_LARGEST_MULTIPLIER = 1e100
_FEWEST_WINS = 30


def game_params(scheme: Scheme, given: Params) -> dict[str, Any]:
    """The given parameters, with a value for each that the outcome needs and that has none."""
    missing = {
        name: parameter
        for name, parameter in scheme.params.items()
        if name in scheme.needed_params and name not in given and parameter.default is None
    }
    usual = {name: _usual(parameter) for name, parameter in missing.items()}
    examples = [vector.params or {} for vector in scheme.vectors]
    recorded = [{name: example.get(name, usual[name]) for name in usual} for example in examples]
    for name, parameter in missing.items():
        if usual[name] is None and recorded:
            usual[name] = recorded[0][name]
        # Text that is only hashed, such as a game's own seed, has no bearing on the odds.
        if usual[name] is None and parameter.type == "string" and name not in scheme.batch_params:
            usual[name] = "00"
    for chosen in (usual, *recorded):
        with suppress(InputError):
            scheme.read_params({**chosen, **given})
            return {**chosen, **given}
    # None is allowed, so this raises the error that says why.
    return scheme.read_params({**usual, **given})


def _usual(parameter: Parameter) -> Any:
    if parameter.enum or parameter.type == "boolean":
        return (parameter.enum or [False])[0]
    if parameter.type != "integer" or (parameter.minimum is None and not parameter.from_length):
        return None
    # Three of a thing, such as mines, is a usual setting and has pairs to test.
    highest = math.inf if parameter.maximum is None else parameter.maximum
    return int(min(max(3, parameter.minimum or 0), highest))


@dataclass(frozen=True)
class BetChooser:
    """The bets that can be placed on one game. A bet is all its parameters, the game's included."""

    roller: Roller
    rule: BetRule
    preview: Outcomes
    # The lowest and highest outcome, if outcomes are spread evenly between them.
    span: tuple[float, float] | None

    def usual(self, params: Params) -> dict[str, Any]:
        """These parameters, with the first of the player's choices that make a valid bet."""
        declared = {**self.rule.settings, **self.rule.params}
        options = {
            name: self._options(parameter) or [None]
            for name, parameter in declared.items()
            if name in self.rule.names and name not in params and parameter.default is None
        }
        bets = [{**params, **choices} for choices in islice(_combinations(options), _MOST_TRIED)]
        self.rule.read_terms(bets[0])
        for bet in bets:
            if not self.fault(bet):
                return bet
        raise InputError(self.fault(bets[0]))

    def fault(self, bet: Params, outcomes: Outcomes | None = None) -> str | None:
        """Why the rule does not cover this bet, if it does not."""
        trial = self.preview if outcomes is None else outcomes
        try:
            with self.roller.scheme.faults_located():
                trial = trial.take(np.arange(min(len(trial), _TRIAL_ROUNDS)))
                errors = self.rule.settle(trial, bet).errors
        except (InputError, SchemeError) as error:
            return str(error)
        return errors.items()[0][0].message if errors.mask.all() else None

    def table(self, bet: Params, given: Params, vary_game: bool) -> tuple[list[str], list[Params]]:
        """The parameters worth varying around this bet, and the valid bets that this gives."""
        scheme = self.roller.scheme
        options: dict[str, list[Any]] = {}
        for name, parameter in {**scheme.params, **self.rule.params}.items():
            of_game = name in scheme.batch_params
            if name not in given and (vary_game if of_game else name in self.rule.names):
                values = self._options(parameter, of_game)
                if not of_game:
                    values = [value for value in values if not self.fault({**bet, name: value})]
                if len(values) > 1:
                    options[name] = values if parameter.enum else sorted(values)
        if math.prod(map(len, options.values())) <= _LARGEST_TABLE:
            changes = list(_combinations(options))
        else:
            changes = [{name: value} for name, values in options.items() for value in values]
        bets = {repr(sorted({**bet, **change}.items())): {**bet, **change} for change in changes}
        return list(options), list(self._valid(bets.values())) if options else []

    def _valid(self, bets: Any) -> Iterator[Params]:
        trials: dict[str, Outcomes] = {}
        for bet in bets:
            with suppress(InputError, SchemeError, UndefinedOutcomeError):
                game = repr(self.roller.scheme.read_params(bet))
                if game not in trials:
                    trials[game] = defined(self.roller.preview(bet, _TRIAL_ROUNDS // 8))
                if not self.fault(bet, trials[game]):
                    yield bet

    def _options(self, parameter: Parameter, of_game: bool = False) -> list[Any]:
        """Values to try, the most usual first."""
        low, high = parameter.minimum, parameter.maximum
        if parameter.assumed:
            return []
        if parameter.name == "condition":
            return ["under", "over"]
        if parameter.enum or parameter.type == "boolean":
            return list(parameter.enum or (False, True))
        if parameter.type == "array":
            return [] if of_game else self._lists(parameter)
        if parameter.type == "integer" and low is not None and high is not None and high - low < 40:
            return list(range(int(low), int(high) + 1))
        if of_game or parameter.default is not None or parameter.type == "string":
            return []
        if parameter.name == "target":
            return self._targets()
        if parameter.type == "integer" and high is None:
            return list(range(1 if low is None else int(low), int(low or 0) + _DEPTHS))
        return [] if low is None or high is None else _between(low, high)

    def _targets(self) -> list[Any]:
        values = self.preview.value
        if self.span:
            return _between(*self.span)
        if "condition" in self.rule.params and isinstance(values, np.ndarray):
            return _between(float(values.min()), float(values.max()))
        return list(_MULTIPLIERS)

    def _lists(self, parameter: Parameter) -> list[Any]:
        """Ever longer lists: of different items if the outcome is a draw, else of one item."""
        rounds = [outcome if isinstance(outcome, list) else [outcome] for outcome in self.preview]
        items = sorted(set().union(*rounds), key=lambda item: (str(type(item)), item))
        depths = range(1, _DEPTHS + 1)
        if all(len(set(outcome)) == len(outcome) for outcome in rounds):
            return [items[:depth] for depth in depths if depth <= len(items)]
        numbered = parameter.minimum is not None or parameter.items != "string"
        item = int(parameter.minimum or 0) if numbered else items[0]
        return [[item] * depth for depth in depths]


def _combinations(options: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(options, values, strict=True)) for values in product(*options.values()))


def _between(low: float, high: float) -> list[int | float]:
    """Round numbers across a range, the middle one first."""
    places = 1 - math.floor(math.log10((high - low) * 0.98 or 1))
    numbers = (round(low + share * (high - low), places) for share in _SHARES)
    return list(dict.fromkeys(int(value) if value == int(value) else value for value in numbers))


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
            formula and "outcome" in formula.names
            for formula in (self.rule.multiplier, self.rule.payout)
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
        low, high = _without_noise(rtp - bound), _without_noise(rtp + bound)
        rtp, wins, short = _without_noise(rtp), _without_noise(wins), self.falls_short(high)
        return Return(self.shown(bet), "exact", rtp, wins, (low, high), 0, short), amounts

    def settle(self, outcomes: Outcomes, bet: Params) -> Array:
        """What each round brings back, less the rounds that the rule does not cover."""
        settled = self.rule.settle(outcomes, bet, self.stake)
        stake = self.stake.numerator / self.stake.denominator
        amounts = settled.payouts() / stake if self.by_payout else settled.multipliers()
        amounts = amounts[~settled.errors.mask] if settled.errors.any() else amounts
        _check_size(amounts)
        return amounts

    def shown(self, bet: Params) -> dict[str, Any]:
        declared = {**self.rule.settings, **self.rule.params}
        values = {**bet, **self.rule.read_terms(bet)}
        return {
            name: list(value) if isinstance(value := parameter.read(values[name]), tuple) else value
            for name, parameter in declared.items()
            if name in values
        }

    def falls_short(self, highest_rtp: float) -> bool:
        advertised = self.rule.advertised_return
        return advertised is not None and highest_rtp < advertised - ROUNDING


class Wager:
    """A bet on the first `limit` rounds of a simulation. Settling costs more than rolling does."""

    def __init__(self, pricing: Pricing, bet: Params, limit: int) -> None:
        self.pricing, self.bet, self.limit = pricing, bet, limit
        # How often it brought back each amount above 0, in the `rounds` that the rule covers.
        self.prizes: Counter[float] = Counter()
        self.rounds = 0

    def settle(self, outcomes: Outcomes, done: int) -> None:
        """Tally these rounds, which follow `done` others."""
        if done >= self.limit:
            return
        if done + len(outcomes) > self.limit:
            outcomes = outcomes.take(np.arange(self.limit - done))
        amounts = self.pricing.settle(outcomes, self.bet)
        values, counts = np.unique(amounts[amounts != 0], return_counts=True)
        if len(values) > 1000:
            # A multiplier that is the outcome itself has ever more values, so we keep fewer bits.
            fractions, exponents = np.frexp(values)
            values = np.ldexp(np.rint(fractions * 2**14) / 2**14, exponents)
        for value, count in zip(values.tolist(), counts.tolist(), strict=True):
            self.prizes[value] += count
        self.rounds += len(amounts)

    def estimate(self, known: Distribution | None) -> Return:
        """`known` is what counting says of the prizes, if it could be done."""
        from pfschemes.analysis.significance import binomial_interval

        pricing, params = self.pricing, self.pricing.shown(self.bet)
        wins, rounds = self.prizes.total(), self.rounds
        if wins < _FEWEST_WINS:
            return Return(params, "simulated", None, wins / max(rounds, 1), None, rounds)
        rtp = math.fsum(amount * count for amount, count in self.prizes.items()) / rounds
        if pricing.has_one_prize:
            low, high = binomial_interval(wins, rounds, pricing.false_alarm_rate)
            interval = (low * max(self.prizes), high * max(self.prizes))
        else:
            seen = np.array(list(self.prizes)), np.array(list(self.prizes.values())) / rounds
            prizes, chances = (known.values, known.chances) if known else seen
            margin = _margin(prizes, chances, rounds, pricing.false_alarm_rate)
            interval = (max(rtp - margin, 0), rtp + margin)
        # With several prizes, one too rare to have come up may hold the missing return.
        short = pricing.has_one_prize and pricing.falls_short(interval[1])
        return Return(params, "simulated", rtp, wins / rounds, interval, rounds, short)


def _margin(prizes: Array, chances: Array, rounds: int, level: float) -> float:
    """Bernstein's bound on the error of a mean. A normal one is far too narrow for long shots."""
    variance = max(float(prizes**2 @ chances - (prizes @ chances) ** 2), 0)
    rarity = math.log(2 / level) / rounds
    jump = float(prizes.max()) * rarity / 3
    return jump + math.sqrt(jump**2 + 2 * variance * rarity)


def _check_size(amounts: Array) -> None:
    if len(amounts) and not 0 <= amounts.min() <= amounts.max() < _LARGEST_MULTIPLIER:
        raise InputError(f"the bet rule pays under 0 or over {_LARGEST_MULTIPLIER:g} stakes")


def _without_noise(value: float) -> float:
    """Without the noise that summing doubles leaves in the last digits."""
    return float(f"{value:.13g}")
