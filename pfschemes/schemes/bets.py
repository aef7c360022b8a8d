"""A scheme's bet rule: who wins and what is due, in exact fractions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowErrors
from pfschemes.batches import Outcomes
from pfschemes.errors import InputError, shown
from pfschemes.formula import ratios
from pfschemes.formula.arithmetic import truth
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import Ratio, Value, number, python_values, take_rows
from pfschemes.schemes.mapping import formula_at
from pfschemes.schemes.parameters import Parameter, formula_values, read_parameters
from pfschemes.schemes.spec import StatedDoubt

_CONDITIONS = {
    **dict.fromkeys(("over", "above", "high", "hi", ">", "roll over"), "over"),
    **dict.fromkeys(("under", "below", "low", "lo", "<", "roll under"), "under"),
}
TARGET = Parameter("target", "number", description="The roll to beat, or the multiplier aimed at.")
CONDITION = Parameter("condition", "string", enum=("over", "under"))


def read_condition(text: str) -> str:
    try:
        return _CONDITIONS[text.strip().lower()]
    except KeyError:
        raise InputError(f"condition: expected over or under, got {shown(text)}") from None


def _varies(value: Any) -> bool:
    """True for a column, or a list of columns."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, np.ndarray | Coded | Ratio)


@dataclass(frozen=True)
class Settlement:
    """What a batch of bets is due. A row means nothing where `errors` marks it."""

    wins: Array
    errors: RowErrors
    # The rows that won, and what each of those is due.
    winners: Array
    multiplier: Ratio
    payout: Ratio

    def multipliers(self) -> Array:
        """Each bet's multiplier as the nearest double; 0 for a loss."""
        return self._doubles(self.multiplier)

    def payouts(self) -> Array:
        """Each bet's payout as the nearest double; 0 for a loss."""
        return self._doubles(self.payout)

    def exact_multipliers(self) -> list[Fraction]:
        return self._fractions(self.multiplier)

    def exact_payouts(self) -> list[Fraction]:
        return self._fractions(self.payout)

    def _doubles(self, amounts: Ratio) -> Array:
        result = np.zeros(len(self.wins))
        result[self.winners] = ratios.to_double(amounts)
        return result

    def _fractions(self, amounts: Ratio) -> list[Fraction]:
        result = np.full(len(self.wins), Fraction(0), object)
        result[self.winners] = python_values(amounts, len(self.winners))
        return list(result)


@dataclass(frozen=True)
class BetRule:
    """`params` are the player's choices, `target` and `condition` among them if they are used."""

    params: Mapping[str, Parameter]
    settings: Mapping[str, Parameter]
    constants: Mapping[str, Any]
    wins: Formula
    multiplier: Formula | None
    payout: Formula | None
    requires: tuple[Formula, ...] = ()
    doubt: StatedDoubt | None = None
    advertised_return: float | None = None

    @cached_property
    def names(self) -> frozenset[str]:
        """Everything that its formulas name."""
        formulas = (self.wins, self.multiplier, self.payout, *self.requires)
        when = self.doubt.when if self.doubt else None
        return frozenset().union(*(formula.names for formula in (*formulas, when) if formula))

    @cached_property
    def flat_multiplier(self) -> bool:
        """True if a win pays the stake times a multiplier that does not depend on the stake."""
        return not self.payout and not (self.multiplier and "stake" in self.multiplier.names)

    @cached_property
    def flat_before_rounding(self) -> bool:
        """True if the stake enters nowhere but in `payout`, which can then only round it."""
        return (
            self.multiplier is not None and "stake" not in self.multiplier.names | self.wins.names
        )

    @cached_property
    def proportional(self) -> bool:
        """True if twice the stake is always due exactly twice as much."""
        tests = (self.wins, *self.requires)
        return self.flat_multiplier and not any("stake" in test.names for test in tests)

    @cached_property
    def always_wins(self) -> bool:
        """True if no bet is lost outright, as in plinko, so that only the amount matters."""
        return not self.wins.names and not self.wins.functions and self.wins.literals == [True]

    @property
    def pays(self) -> bool:
        """False if the rule says only who wins."""
        return bool(self.multiplier or self.payout)

    def read_terms(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The settings and choices that settle a bet, checked and with defaults.

        A value that is already a column, as `target` may be, is taken as it is.
        """
        columns = {name: value for name, value in given.items() if _varies(value)}
        if isinstance(given.get("condition"), str):
            given = {**given, "condition": read_condition(given["condition"])}
        declared = {**self.settings, **self.params}
        unread = self.names - columns.keys()
        wanted = {name: declared[name] for name in declared if name in unread}
        return {**formula_values(read_parameters(wanted, given, self.names)), **columns}

    def settle(self, outcomes: Outcomes, terms: Mapping[str, Any], stake: Any = 1) -> Settlement:
        """Settle bets on these terms. `stake` is any kind of number, or a column."""
        rows = len(outcomes)
        if not isinstance(stake, int | float | np.ndarray | Ratio):
            stake = Ratio(*stake.as_integer_ratio())
        given = {**self.read_terms(terms), "outcome": outcomes.value, "stake": stake}
        run = Run(rows, exact=True)
        run.errors.include(outcomes.errors, np.arange(rows))
        names = {**self.constants, **given}
        for requirement in self.requires:
            with formula_at("bet", "requires"):
                met = truth(evaluate(requirement, run, names))
            unmet = ~met if isinstance(met, np.ndarray) else not met
            if np.any(unmet):
                run.undefined(unmet, self._needs(requirement))
        with formula_at("bet", "wins"):
            wins = np.full(rows, truth(evaluate(self.wins, run, names)))
        winners = np.flatnonzero(wins & ~run.errors.mask)
        if not len(winners) or not self.pays:
            return Settlement(wins, run.errors, winners, Ratio(0, 1), Ratio(0, 1))
        won = Run(len(winners), exact=True)
        names.update({name: take_rows(value, winners) for name, value in given.items()})
        multiplier, payout = self._amounts(won, names)
        run.errors.include(won.errors, winners)
        return Settlement(wins, run.errors, winners, multiplier, payout)

    def _needs(self, requirement: Formula) -> str:
        used = ((name, self.constants.get(name)) for name in sorted(requirement.names))
        numbers = [f"{name} is {value}" for name, value in used if isinstance(value, int | float)]
        where = f", where {' and '.join(numbers)}" if numbers else ""
        return f"the bet rule needs {requirement.text}{where}"

    def _amounts(self, run: Run, names: dict[str, Value]) -> tuple[Ratio, Ratio]:
        stake = ratios.of(run, names["stake"])
        if self.multiplier:
            with formula_at("bet", "multiplier"):
                multiplier = ratios.of(run, number(evaluate(self.multiplier, run, names)))
            names["multiplier"] = multiplier
        if not self.payout:
            return multiplier, ratios.multiply(run, stake, multiplier)
        with formula_at("bet", "payout"):
            payout = ratios.of(run, number(evaluate(self.payout, run, names)))
        if not self.multiplier:
            # A free bet has no multiplier to speak of, and is not undefined for that.
            multiplier = ratios.divide(Run(run.rows), payout, stake)
        return multiplier, payout
