"""A scheme's bet rule in the terms of a script, which names a chance and a side.

Asking the rule about each bet would take hundreds of times as long as the bet. So it is asked once
for what no scheme states: whether a tie wins, where high bets are measured from, and whether it
pays a constant over the chance. Lua settles by the answers (see odds.lua), and the rule then
confirms each chance and side that was played.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from pfschemes import InputError, Scheme, get_scheme
from pfschemes_lua.dice import Dice, Doubles, throughput_params
from pfschemes_lua.settings import DEFAULT_SCHEME

# Chances are counted in units so small that any target still has a double of its own.
_PERCENT = 10**12
_WHOLE = 100 * _PERCENT
_EVEN = 50 * _PERCENT
_PROBES = np.concatenate([np.geomspace(1, _EVEN, 48), _WHOLE - np.geomspace(1, _EVEN, 48)])
_SET_BY_THE_RUN = ("target", "condition", "lower", "upper")
_MOST_CONFIRMED = 2**16


class RefusedBetError(Exception):
    """The scheme's rule cannot settle a bet. It reaches users as a `ScriptError`."""


@dataclass(frozen=True)
class _Side:
    tie_wins: bool
    # Set if a win pays the stake times this over the chance in units, with no rounding.
    numerator: Fraction | None


def as_pair(amount: Fraction) -> list[float]:
    """An amount as money.lua keeps it: the nearest double, and the rest."""
    return [float(amount), float(amount - Fraction(float(amount)))]


class Odds:
    """A bet is named by `signed_units`: its chance in units, negative if it is on high."""

    def __init__(self, scheme: Scheme, params: Mapping[str, str]) -> None:
        throughput = throughput_params(scheme)
        if taken := [name for name in (*_SET_BY_THE_RUN, *throughput) if name in params]:
            raise InputError(f"{taken[0]} is set by the script's bets, and cannot be given")
        self._payer = get_scheme(DEFAULT_SCHEME) if throughput else scheme
        rule = self._payer.bet
        if scheme.chain or not (rule and rule.pays and {"target", "upper"} & rule.params.keys()):
            raise InputError(f"{scheme.id} is not a dice scheme with a bet rule that pays")
        self._rule, self.params = rule, params
        self.dice = Dice(scheme, {name: params[name] for name in params if name not in rule.params})
        self._is_band: bool = "target" not in rule.params
        self._units_a_roll: float = _WHOLE / self.dice.span
        self._step: int = round(self._units_a_roll / 10**self.dice.places)
        # Some rules take only targets that can be rolled, and chances are then rounded to those.
        self._grain = 1 if self._multiplier(False, _EVEN + 1) else self._step
        self._top = self._find_top()
        self._sides = {high: self._probe(high) for high in (False, True)}
        self._confirmed: set[float] = set()

    @cached_property
    def edge(self) -> float:
        """The rule's `edge`, or else what it keeps of a bet at even chance."""
        stated = self._rule.read_terms({**self.params, **self.choices(False, np.ones(1))})
        return float(stated.get("edge", 1 - self._multiplier(False, _EVEN) / 2))

    @cached_property
    def for_lua(self) -> dict[str, Any]:
        sides = {
            "over" if high else "under": {
                "tie_wins": side.tie_wins,
                "numerator": None if side.numerator is None else as_pair(side.numerator),
            }
            for high, side in self._sides.items()
        }
        return {
            **sides,
            "top": self._top,
            "grain": self._grain,
            "step": self._step,
            # A chance just over a roll wins as often as the next roll does, yet is paid for less.
            # Under this many units, that gain could outweigh the edge.
            "long_shot": self._step / max(self.edge, self._step / _WHOLE),
            "units_per_percent": _PERCENT,
            "units_per_roll": self._units_a_roll,
            "rolls_per_percent": self.dice.span / 100,
            "edge_percent": round(self.edge * 100, 12),
        }

    def targets(self, signed_units: Doubles) -> Doubles:
        units = np.where(signed_units < 0, self._top + signed_units, signed_units)
        return units / self._units_a_roll

    def choices(self, high: bool, targets: Doubles) -> dict[str, Any]:
        """Bets on one side as the rule takes them: a target, or a band that reaches one end."""
        if not self._is_band:
            return {"target": targets, "condition": "over" if high else "under"}
        return {"lower": targets if high else 0, "upper": self.dice.span if high else targets}

    def settle(self, high: bool, targets: Doubles, rolls: Doubles, stake: Any = 1) -> Any:
        """The rule's `Settlement` of bets on one side."""
        return self._payer.settle(rolls, {**self.params, **self.choices(high, targets)}, stake)

    def payout(self, bet: int, signed_units: float, stake: float) -> Fraction:
        """What the rule pays for one winning bet."""
        high, chance = signed_units < 0, np.array([signed_units], float)
        settled = self._settle_as_won(high, self.targets(chance), stake)
        if failure := settled.errors.of(0):
            raise _refusal(bet, signed_units, failure.message)
        payout: Fraction = settled.exact_payouts()[0]
        return payout

    def confirm(self, bets: Doubles, signed_units: Doubles) -> None:
        """Raise `RefusedBetError` for the first bet that the rule does not settle as Lua did."""
        new = np.array([bet not in self._confirmed for bet in signed_units.tolist()])
        faults = []
        for high in (False, True):
            rows = np.flatnonzero(new & ((signed_units < 0) == high))
            if len(rows) and (fault := self._first_fault(high, signed_units[rows])):
                faults.append((rows[fault[0]], fault[1]))
        if faults:
            row, reason = min(faults)
            raise _refusal(int(bets[row]), signed_units[row], reason)
        if len(self._confirmed) < _MOST_CONFIRMED:
            self._confirmed.update(signed_units.tolist())

    def _first_fault(self, high: bool, signed_units: Doubles) -> tuple[int, str] | None:
        """Try the three rolls around each target, and the two ends of the range."""
        side, targets = self._sides[high], self.targets(signed_units)[:, None]
        grid, ends = 10**self.dice.places, [0, self._highest_roll]
        near = (np.round(targets * grid) + np.array([-1, 0, 1])) / grid
        rolls = np.hstack([near.clip(*ends), np.broadcast_to(ends, (len(near), 2))])
        settled = self.settle(high, targets.repeat(5), rolls.ravel())
        wins = np.where(rolls == targets, side.tie_wins, (rolls > targets) == high).ravel()
        wrong = settled.errors.mask | (settled.wins != wins)
        if side.numerator is not None:
            multipliers = float(side.numerator) / np.abs(signed_units).repeat(5) * wins
            wrong |= ~np.isclose(settled.multipliers(), multipliers, rtol=1e-15, atol=0)
        if not wrong.any():
            return None
        row = int(wrong.argmax())
        failure = settled.errors.of(row)
        return row // 5, failure.message if failure else "its rule is not a plain over or under"

    @property
    def _highest_roll(self) -> float:
        # A band leaves out its upper end.
        return (_WHOLE - self._step if self._is_band else _WHOLE) / self._units_a_roll

    def _settle_as_won(self, high: bool, targets: Doubles, stake: Any = 1) -> Any:
        roll = self._highest_roll if high else 0.0
        return self.settle(high, targets, np.full(len(targets), roll), stake)

    def _multiplier(self, high: bool, target_units: int) -> Fraction:
        """0 if the rule refuses the bet."""
        settled = self._settle_as_won(high, np.array([target_units / self._units_a_roll]))
        multiplier: Fraction = settled.exact_multipliers()[0]
        return multiplier

    def _find_top(self) -> int:
        """Where high bets are measured from, such as 100 or 99.99: it pays both sides alike."""
        chance = _WHOLE // 10
        low = self._multiplier(False, chance)
        tops = (_WHOLE, _WHOLE - self._step)
        return min(tops, key=lambda top: abs(self._multiplier(True, top - chance) - low))

    def _probe(self, high: bool) -> _Side:
        middle = np.array([self.dice.span / 2])
        tie_wins = bool(self.settle(high, middle, middle).wins[0])
        if not self._rule.flat_multiplier:
            return _Side(tie_wins, None)
        chances = np.ceil(_PROBES / self._grain) * self._grain
        settled = self._settle_as_won(high, self.targets(-chances if high else chances))
        paid = zip(settled.exact_multipliers(), chances.tolist(), strict=True)
        products = [multiplier * int(units) for multiplier, units in paid if multiplier]
        is_plain = len(products) > 3 and len(set(products)) == 1
        return _Side(tie_wins, products[0] if is_plain else None)


def _refusal(bet: int, signed_units: float, reason: str) -> RefusedBetError:
    side, chance = "high" if signed_units < 0 else "low", abs(signed_units) / _PERCENT
    return RefusedBetError(f"bet {bet:,}, {side} at chance {chance:.14g}, is refused: {reason}")
