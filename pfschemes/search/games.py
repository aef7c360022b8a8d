"""The kinds of game that the search knows: rolls in a range, and multipliers.

Each offers its forms in families. A family has a sieve, one form that stands for all of them in
the first pass over the recipes, so that the rest run only on the few recipes that get through.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.search.forms import Choices, Form, Runner, filled
from pfschemes.search.recipes import ranked
from pfschemes.search.space import Space

# A game is dropped if the claims are a million times likelier under another.
_IMPLAUSIBLE = math.log(1e6)
# A claim that a game cannot give counts as a slip, this much rarer than one that it can.
_SLIP = 1e-3
_FEWEST_POSSIBLE = 0.6
_LEAST_VARIED = 0.45
# How far a multiplier may lie from its sieve's, which covers edges from 0 to 10%.
_EDGES = 0.11
_ALIKE = 0.97
_MOST_PLACES = 10
# So many places that cutting to them changes no double.
_UNCUT = 17
# What a curve's own draw or ending takes off a form's rarity.
_USUAL = -1.0
_Endings = list[tuple[float, str]]


class Draft(NamedTuple):
    """A form that is right for the claims that its game calls telling, and its ways to finish."""

    form: Form
    finish: Callable[[], Iterable[Form]]


class Family(NamedTuple):
    game: "Game"
    sieve: Form
    drafts: Callable[[], Iterable[Draft]]


class Game(Protocol):
    @property
    def rarity(self) -> float: ...

    def likelihoods(self, claims: Array) -> Array:
        """How often the game gives each claim."""

    def telling(self, claims: Array) -> Array:
        """The claims that every form of a family gives alike."""

    def target(self, claims: Array) -> Array:
        """The claims in the units of a sieve's values."""

    def passes(self, values: Array, targets: Array) -> Array:
        """Where a sieve's values are near enough to the targets."""

    def alike(self, values: Array, others: Array) -> Array:
        """Where two sieves are so near that either could stand for both."""

    def pass_rate(self, claim: float) -> float:
        """How often a wrong recipe passes a sieve."""

    def size(self) -> int:
        """How many forms it has."""

    def families(self, digest_bits: int) -> Iterable[Family]: ...


@dataclass(frozen=True)
class Workshop:
    """What forms are made from."""

    space: Space
    choices: Choices
    runner: Runner


@dataclass(frozen=True, eq=False)
class Rolls:
    """`n` results, equally likely, shown as `(first + roll) / per`."""

    shop: Workshop
    rarity: float
    n: int
    first: int = 0
    per: int = 1

    def likelihoods(self, claims: Array) -> Array:
        rolls = claims * self.per - self.first
        whole = np.rint(rolls)
        possible = (abs(rolls - whole) < 1e-6) & (whole >= 0) & (whole < self.n)
        return np.asarray(possible / self.n)

    def telling(self, claims: Array) -> Array:
        return self.likelihoods(claims) > 0

    def target(self, claims: Array) -> Array:
        return np.asarray(np.rint(claims * self.per - self.first))

    def passes(self, values: Array, targets: Array) -> Array:
        return np.asarray(values == targets)

    alike = passes

    def pass_rate(self, claim: float) -> float:
        return 1 / max(self.n, 2)

    def size(self) -> int:
        return sum(self.shop.choices.count(it["roll"]) for it in self.shop.space.lists["rolls"])

    def families(self, digest_bits: int) -> Iterator[Family]:
        for rarity, entry in ranked(self.shop.space.lists["rolls"]):
            texts = entry["roll"], entry.get("like", entry["roll"]), entry.get("when", "")
            known = (filled(text, n=self.n, digest_bits=digest_bits) for text in texts)
            for more, (roll, like, when) in self.shop.choices.expand(*known):
                if self.shop.runner.holds(when):
                    form = self._shown(roll)._replace(rarity=self.rarity + rarity + more)
                    yield Family(self, Form(like), [Draft(form, [form].copy)].copy)

    def _shown(self, roll: str) -> Form:
        outcome = f"roll + {self.first}" if self.first else "roll"
        if self.per > 1:
            outcome = f"({outcome}) / {self.per}" if self.first else f"roll / {self.per}"
        return Form(roll) if outcome == "roll" else Form(outcome, (("roll", roll),))


@dataclass(frozen=True, eq=False)
class Multipliers:
    """Crash and limbo: a result of x or more comes about once in x. `unit` is 100 for cents."""

    shop: Workshop
    rarity: float
    places: int
    unit: int = 1

    def likelihoods(self, claims: Array) -> Array:
        x = claims / self.unit
        above = 10.0**-self.places / np.maximum(x, 1) ** 2
        # Floors and instant busts put a few percent of all rounds at 1 or under it.
        return np.asarray(np.where(x > 1, above, ((x == 0) | (x >= 0.85)) * 0.03))

    def telling(self, claims: Array) -> Array:
        return np.asarray(claims > 1.01 * self.unit)

    def target(self, claims: Array) -> Array:
        return claims / self.unit

    def passes(self, values: Array, targets: Array) -> Array:
        return np.asarray(abs(values - targets) <= _EDGES * values)

    def alike(self, values: Array, others: Array) -> Array:
        return np.asarray(abs(values - others) <= 0.011 * values)

    def pass_rate(self, claim: float) -> float:
        return 2 * _EDGES / max(claim / self.unit, 1)

    def size(self) -> int:
        lists, count = self.shop.space.lists, self.shop.choices.count
        pairs = product(lists["draws"], lists["curves"])
        drafts = sum(count(draw["h"], draw["size"], curve["value"]) for draw, curve in pairs)
        return drafts * sum(map(count, lists["endings"]))

    def families(self, digest_bits: int) -> Iterator[Family]:
        lists = self.shop.space.lists
        fill = partial(filled, digest_bits=digest_bits, places=self.places)
        endings = [(rarity, fill(text)) for rarity, text in ranked(lists["endings"])]
        for (rarity, draw), (more, curve) in product(
            *map(ranked, (lists["draws"], lists["curves"]))
        ):
            texts = fill(draw["h"]), fill(filled(curve["value"], size=draw["size"]))
            own = [(_USUAL, fill(curve["ending"]))] if "ending" in curve else []
            drafts = partial(self._drafts, self.rarity + rarity + more, texts, curve, own + endings)
            _, (h, value) = next(self.shop.choices.expand(*texts))
            yield Family(self, Form(value, (("h", h),)), drafts)

    def _drafts(
        self, rarity: float, texts: tuple[str, str], curve: Mapping[str, str], endings: _Endings
    ) -> Iterator[Draft]:
        for more, (h, value) in self.shop.choices.expand(*texts):
            own = _USUAL if h == curve.get("draw") else 0
            form = Form(self._in_units(value), (("h", h),), rarity + more + own)
            steps = ("h", h), ("value", value)
            yield Draft(form, partial(self._ended, steps, form.rarity, endings))

    def _ended(
        self, steps: tuple[tuple[str, str], ...], so_far: float, endings: _Endings
    ) -> Iterator[Form]:
        for rarity, ending in endings:
            for more, (outcome,) in self.shop.choices.expand(ending):
                yield Form(self._in_units(outcome), steps, so_far + rarity + more)

    def _in_units(self, outcome: str) -> str:
        return outcome if self.unit == 1 else f"round(({outcome}) * {self.unit})"


def merged_families(game: Game, digest_bits: int, runner: Runner) -> list[Family]:
    """The game's families, with those whose sieves nearly always agree joined under the first."""
    kin: list[list[Family]] = []
    traits: list[Array] = []
    for family in game.families(digest_bits):
        own = runner.traits(family.sieve)
        with np.errstate(invalid="ignore"):
            shares = game.alike(np.array([*traits, own]), own).mean(axis=1)[:-1]
        if (shares >= _ALIKE).any():
            kin[int(shares.argmax())].append(family)
        else:
            kin.append([family])
            traits.append(own)
    return [Family(game, members[0].sieve, partial(_all_drafts, members)) for members in kin]


def _all_drafts(families: list[Family]) -> list[Draft]:
    return [draft for family in families for draft in family.drafts()]


def plausible_games(claims: Array, shop: Workshop) -> list[tuple[Game, float]]:
    """The games that could give these claims, likeliest first, each with the claims' surprise.

    The surprise is minus the logarithm of the chance that a wrong scheme gives them all.
    """
    games: list[Game] = [
        Rolls(shop, rarity, **entry) for rarity, entry in ranked(shop.space.lists["ranges"])
    ]
    places = _places(claims)
    games.append(Multipliers(shop, 0.0, max(places, 2) if places <= _MOST_PLACES else _UNCUT))
    if not places:
        games.append(Multipliers(shop, math.log(10), 2, unit=100))
    surprises = {}
    for game in games:
        likelihoods = game.likelihoods(claims)
        possible = likelihoods > 0
        if possible.mean() >= _FEWEST_POSSIBLE and _varied(claims[possible], likelihoods[possible]):
            slip = _SLIP * np.median(likelihoods[possible])
            surprises[game] = float(-np.log(np.where(possible, likelihoods, slip)).sum())
    least = min(surprises.values(), default=0.0)
    kept = [(game, it) for game, it in surprises.items() if it <= least + _IMPLAUSIBLE]
    return sorted(kept, key=lambda pair: pair[1] + pair[0].rarity)


def _varied(claims: Array, likelihoods: Array) -> bool:
    """False if the claims repeat far more than the game's would, as prizes from a table do."""
    repeats = len(claims) * likelihoods
    expected = (-np.expm1(-repeats) / repeats).sum()
    return bool(len(set(claims.tolist())) >= _LEAST_VARIED * expected)


def _places(claims: Array) -> int:
    """The decimal places that the claims show, a few slips aside."""
    exponents = (Decimal(f"{claim:.15g}").normalize().as_tuple().exponent for claim in claims)
    places = sorted(max(-int(exponent), 0) for exponent in exponents)
    return places[len(places) * 3 // 4]
