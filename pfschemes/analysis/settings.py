"""Chooses values for the parameters that the user left open, and the bets worth tabulating."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from pfschemes.analysis.rounds import Dealer, defined
from pfschemes.batches import Outcomes
from pfschemes.errors import InputError, SchemeError, UndefinedOutcomeError
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Params, Scheme

_MULTIPLIERS = (2, 1.01, 1.1, 1.5, 3, 5, 10, 100, 1000)
_SHARES = (0.5, 0.02, 0.1, 0.25, 0.75, 0.9, 0.98)
_DEPTHS = 30
# With more combinations than this, the table varies one parameter at a time.
_LARGEST_TABLE = 64
_TRIAL_ROUNDS = 64


def game_params(scheme: Scheme, given: Params) -> dict[str, Any]:
    """The given parameters, with a value for each that the outcome needs and that has none."""
    missing = [
        parameter
        for name, parameter in scheme.params.items()
        if name in scheme.needed_params and name not in given and parameter.default is None
    ]
    examples = [vector.params or {} for vector in scheme.vectors]
    recorded = [
        {it.name: example.get(it.name, _usual(it)) for it in missing} for example in examples
    ]
    usual = {it.name: _usual(it) for it in missing}
    if recorded:
        usual = {name: recorded[0][name] if it is None else it for name, it in usual.items()}
    # Text that is only hashed, such as a game's own seed, has no bearing on the odds.
    hashed = [
        it.name for it in missing if it.type == "string" and it.name not in scheme.batch_params
    ]
    usual |= {name: "00" for name in hashed if usual[name] is None}
    for chosen in recorded if not _is_allowed(scheme, {**usual, **given}) else ():
        if _is_allowed(scheme, {**chosen, **given}):
            return {**chosen, **given}
    scheme.read_params({**usual, **given})
    return {**usual, **given}


def _is_allowed(scheme: Scheme, params: Params) -> bool:
    with suppress(InputError):
        scheme.read_params(params)
        return True
    return False


def _usual(parameter: Parameter) -> Any:
    if parameter.enum or parameter.type == "boolean":
        return (parameter.enum or [False])[0]
    if parameter.type != "integer" or (parameter.minimum is None and not parameter.from_length):
        return None
    # Three of a thing, such as mines, is a usual setting and has pairs to test.
    highest = math.inf if parameter.maximum is None else parameter.maximum
    return int(min(max(3, parameter.minimum or 0), highest))


@dataclass(frozen=True)
class Bets:
    """The bets that can be placed on one game. A bet is all its parameters, the game's included."""

    dealer: Dealer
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
        candidates = (dict(zip(options, it, strict=True)) for it in product(*options.values()))
        first = {**params, **next(candidates)}
        self.rule.read_terms(first)
        for _, choices in zip(range(500), candidates if self.fault(first) else (), strict=False):
            if not self.fault({**params, **choices}):
                return {**params, **choices}
        if fault := self.fault(first):
            raise InputError(fault)
        return first

    def fault(self, bet: Params, outcomes: Outcomes | None = None) -> str | None:
        """Why the rule does not cover this bet, if it does not."""
        trial = self.preview if outcomes is None else outcomes
        try:
            with self.dealer.scheme.faults_located():
                trial = trial.take(np.arange(min(len(trial), _TRIAL_ROUNDS)))
                errors = self.rule.settle(trial, bet).errors
        except (InputError, SchemeError) as error:
            return str(error)
        return errors.items()[0][0].message if errors.mask.all() else None

    def table(self, bet: Params, given: Params, vary_game: bool) -> tuple[list[str], list[Params]]:
        """The parameters worth varying around this bet, and the valid bets that this gives."""
        scheme = self.dealer.scheme
        options: dict[str, list[Any]] = {}
        for name, parameter in {**scheme.params, **self.rule.params}.items():
            of_game = name in scheme.batch_params
            if name not in given and (vary_game if of_game else name in self.rule.names):
                values = self._options(parameter, of_game)
                values = (
                    values if of_game else [v for v in values if not self.fault({**bet, name: v})]
                )
                if len(values) > 1:
                    options[name] = values if parameter.enum else sorted(values)
        if math.prod(map(len, options.values())) <= _LARGEST_TABLE:
            changes = [dict(zip(options, it, strict=True)) for it in product(*options.values())]
        else:
            changes = [{name: value} for name, values in options.items() for value in values]
        bets = {repr(sorted({**bet, **it}.items())): {**bet, **it} for it in changes}
        return list(options), list(self._valid(bets.values())) if options else []

    def _valid(self, bets: Any) -> Iterator[Params]:
        trials: dict[str, Outcomes] = {}
        for bet in bets:
            with suppress(InputError, SchemeError, UndefinedOutcomeError):
                game = repr(self.dealer.scheme.read_params(bet))
                if game not in trials:
                    trials[game] = defined(self.dealer.preview(bet, _TRIAL_ROUNDS // 8))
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
        rounds = [it if isinstance(it, list) else [it] for it in self.preview]
        items = sorted({item for it in rounds for item in it}, key=lambda it: (str(type(it)), it))
        depths = range(1, _DEPTHS + 1)
        if all(len(set(it)) == len(it) for it in rounds):
            return [items[:depth] for depth in depths if depth <= len(items)]
        numbered = parameter.minimum is not None or parameter.items != "string"
        item = int(parameter.minimum or 0) if numbered else items[0]
        return [[item] * depth for depth in depths]


def _between(low: float, high: float) -> list[int | float]:
    """Round numbers across a range, the middle one first."""
    places = 1 - math.floor(math.log10((high - low) * 0.98 or 1))
    numbers = (round(low + share * (high - low), places) for share in _SHARES)
    return list(dict.fromkeys(int(it) if it == int(it) else it for it in numbers))
