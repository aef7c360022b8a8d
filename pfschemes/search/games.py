"""The mappings that the search composes, for the two kinds of game: rolls and multipliers.

A mapping on trial is a form, and each kind of game offers its forms in families. A family's sieve
is one form that stands for all of them in the first pass over the recipes. The rest then run only
on the few recipes that get through.
"""

import hashlib
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import count, product
from string import Template
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.batches import Batch, BetColumns
from pfschemes.errors import DefinitionError, SchemeError, shown
from pfschemes.formula.stream import StreamColumns
from pfschemes.schemes.calculation import Calculation
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.search.space import BARE_SCHEME, SearchSpace, ranked

_FINGERPRINT_ROWS = 256
_LONGEST_DIGEST = 64
_LITERAL = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.])\d+(\.\d+)?(?![\w.])""")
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
_MOST_GAMES = 12
# So many places that cutting to them changes no double.
_UNCUT = 17
# Added to a form's rarity if it has the draw or the ending that its curve usually comes with.
_USUAL = -1.0
_Endings = list[tuple[float, str]]


class Form(NamedTuple):
    """A mapping: named steps, then the outcome."""

    outcome: str
    steps: tuple[tuple[str, str], ...] = ()
    rarity: float = 0.0

    def keys(self) -> dict[str, Any]:
        """The mapping as the keys of a scheme."""
        return {**({"steps": dict(self.steps)} if self.steps else {}), "outcome": self.outcome}


def filled(text: str, **values: object) -> str:
    """`text` with these `$names` filled in, and any others left open."""
    return Template(text).safe_substitute(values)


class FormRunner:
    """Runs forms on stacked digests. A faulty form gives no outcome, and is kept in `faults`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._shapes: dict[Form, Calculation] = {}
        self._compiled: dict[tuple[Any, ...], tuple[Calculation, dict[str, Any]]] = {}
        self._fingerprints: dict[Form, Array] = {}
        # Any fixed bytes will do, and these need no import of NumPy's generators.
        noise = hashlib.shake_128().digest(_FINGERPRINT_ROWS * _LONGEST_DIGEST)
        self._noise = np.frombuffer(noise, np.uint8).reshape(_FINGERPRINT_ROWS, -1)
        self.faults: dict[str, str] = {}

    def outcomes(self, form: Form, digests: Array) -> Array:
        """The form's outcome for each digest, as a double; NaN where it has none."""
        try:
            mapping, numbers = self._compile(form)
            inputs = BetColumns(Batch(len(digests), ""), numbers)
            value = mapping.outcomes(StreamColumns(lambda _: digests, endless=False), inputs).value
            if not isinstance(value, np.ndarray):
                raise DefinitionError("it does not give one number")
        except (DefinitionError, SchemeError) as error:
            text = "; ".join([*dict(form.steps).values(), form.outcome])
            self.faults.setdefault(str(error), f"{shown(text, 200)} is left out: {error}")
            return np.full(len(digests), np.nan)
        return np.where(inputs.errors.mask, np.nan, value) if inputs.errors.any() else value

    def fingerprint(self, form: Form) -> Array:
        """The form's outcomes for some fixed random digests, which show what forms are alike."""
        if form not in self._fingerprints:
            self._fingerprints[form] = self.outcomes(form, self._noise)
        return self._fingerprints[form]

    def holds(self, test: str) -> bool:
        """Whether a formula of plain numbers is true. An empty one is."""
        return not test or bool(self.fingerprint(Form(test))[0] > 0)

    def _compile(self, form: Form) -> tuple[Calculation, dict[str, Any]]:
        """Parsing costs more than running, so forms that differ only in numbers share it."""
        if form[:2] not in self._compiled:
            shape, numbers = _numbers_named(form)
            if shape not in self._shapes:
                keys = {**BARE_SCHEME, "constants": numbers, **shape.keys()}
                scheme = self._catalogue.define("search space", keys, validate=False)
                self._shapes[shape] = scheme.calculation
            self._compiled[form[:2]] = self._shapes[shape], numbers
        return self._compiled[form[:2]]


def _numbers_named(form: Form) -> tuple[Form, dict[str, Any]]:
    numbers: dict[str, Any] = {}
    places = count()

    def name(literal: re.Match[str]) -> str:
        if literal[1]:
            return literal[0]
        named = f"_{next(places)}"
        numbers[named] = float(literal[0]) if literal[2] else int(literal[0])
        return named

    steps = tuple((step, _LITERAL.sub(name, text)) for step, text in form.steps)
    return Form(_LITERAL.sub(name, form.outcome), steps), numbers


class DraftForm(NamedTuple):
    """A form without its ending, such as a floor or a cap. `finish` gives it each ending."""

    form: Form
    finish: Callable[[], Iterable[Form]]


class Family(NamedTuple):
    game: "GameKind"
    sieve: Form
    drafts: Callable[[], Iterable[DraftForm]]


@dataclass(frozen=True, eq=False)
class Rolls:
    """`n` results, equally likely, shown as `(first + roll) / per`."""

    space: SearchSpace
    rarity: float
    n: int
    first: int = 0
    per: int = 1

    def likelihoods(self, claims: Array) -> Array:
        """How often the game gives each claim."""
        rolls = claims * self.per - self.first
        whole = np.rint(rolls)
        possible = (abs(rolls - whole) < 1e-6) & (whole >= 0) & (whole < self.n)
        return np.asarray(possible / self.n)

    def informative(self, claims: Array) -> Array:
        """Marks the claims that do not depend on a form's ending."""
        return self.likelihoods(claims) > 0

    def passes(self, values: Array, claims: Array) -> Array:
        """Where a sieve's values are near enough to the claims."""
        return np.asarray(values == np.rint(claims * self.per - self.first))

    def alike(self, values: Array, others: Array) -> Array:
        """Where two sieves are so near that either could stand for both."""
        return np.asarray(values == others)

    def pass_rate(self, claim: float) -> float:
        """How often a wrong recipe passes a sieve."""
        return 1 / max(self.n, 2)

    def size(self) -> int:
        """How many forms it has."""
        return sum(self.space.count(entry["roll"]) for entry in self.space.lists["rolls"])

    def families(self, digest_bits: int, runner: FormRunner) -> Iterator[Family]:
        for rarity, entry in ranked(self.space.lists["rolls"]):
            texts = entry["roll"], entry.get("like", entry["roll"]), entry.get("when", "")
            known = (filled(text, n=self.n, digest_bits=digest_bits) for text in texts)
            for more, (roll, like, when) in self.space.expand(*known):
                if runner.holds(when):
                    form = self._shown(roll)._replace(rarity=self.rarity + rarity + more)
                    yield Family(self, Form(like), [DraftForm(form, [form].copy)].copy)

    def _shown(self, roll: str) -> Form:
        outcome = f"roll + {self.first}" if self.first else "roll"
        if self.per > 1:
            outcome = f"({outcome}) / {self.per}" if self.first else f"roll / {self.per}"
        return Form(roll) if outcome == "roll" else Form(outcome, (("roll", roll),))


@dataclass(frozen=True, eq=False)
class Multipliers:
    """Crash and limbo: a result of x or more comes about once in x. `unit` is 100 for cents."""

    space: SearchSpace
    rarity: float
    places: int
    unit: int = 1

    def likelihoods(self, claims: Array) -> Array:
        x = claims / self.unit
        above = 10.0**-self.places / np.maximum(x, 1) ** 2
        # Floors and instant busts put a few percent of all rounds at 1 or under it.
        return np.asarray(np.where(x > 1, above, ((x == 0) | (x >= 0.85)) * 0.03))

    def informative(self, claims: Array) -> Array:
        return np.asarray(claims > 1.01 * self.unit)

    def passes(self, values: Array, claims: Array) -> Array:
        return np.asarray(abs(values - claims / self.unit) <= _EDGES * values)

    def alike(self, values: Array, others: Array) -> Array:
        return np.asarray(abs(values - others) <= 0.011 * values)

    def pass_rate(self, claim: float) -> float:
        return 2 * _EDGES / max(claim / self.unit, 1)

    def size(self) -> int:
        lists, count = self.space.lists, self.space.count
        pairs = product(lists["draws"], lists["curves"])
        drafts = sum(count(draw["h"], draw["size"], curve["value"]) for draw, curve in pairs)
        return drafts * sum(map(count, lists["endings"]))

    def families(self, digest_bits: int, runner: FormRunner) -> Iterator[Family]:
        lists = self.space.lists
        fill = partial(filled, digest_bits=digest_bits, places=self.places)
        endings = [(rarity, fill(text)) for rarity, text in ranked(lists["endings"])]
        pairs = product(ranked(lists["draws"]), ranked(lists["curves"]))
        for (rarity, draw), (more, curve) in pairs:
            texts = fill(draw["h"]), fill(filled(curve["value"], size=draw["size"]))
            own = [(_USUAL, fill(curve["ending"]))] if "ending" in curve else []
            drafts = partial(self._drafts, self.rarity + rarity + more, texts, curve, own + endings)
            _, (h, value) = next(self.space.expand(*texts))
            yield Family(self, Form(value, (("h", h),)), drafts)

    def _drafts(
        self, rarity: float, texts: tuple[str, str], curve: Mapping[str, str], endings: _Endings
    ) -> Iterator[DraftForm]:
        for more, (h, value) in self.space.expand(*texts):
            own = _USUAL if h == curve.get("draw") else 0
            form = Form(self._in_units(value), (("h", h),), rarity + more + own)
            steps = ("h", h), ("value", value)
            yield DraftForm(form, partial(self._ended, steps, form.rarity, endings))

    def _ended(
        self, steps: tuple[tuple[str, str], ...], so_far: float, endings: _Endings
    ) -> Iterator[Form]:
        for rarity, ending in endings:
            for more, (outcome,) in self.space.expand(ending):
                yield Form(self._in_units(outcome), steps, so_far + rarity + more)

    def _in_units(self, outcome: str) -> str:
        return outcome if self.unit == 1 else f"round(({outcome}) * {self.unit})"


# Both kinds of game have the same methods, which `Rolls` explains.
GameKind: TypeAlias = Rolls | Multipliers


def merged_families(game: GameKind, digest_bits: int, runner: FormRunner) -> list[Family]:
    """The game's families, with those whose sieves nearly always agree joined under the first."""
    clusters: list[list[Family]] = []
    fingerprints: list[Array] = []
    for family in game.families(digest_bits, runner):
        own = runner.fingerprint(family.sieve)
        with np.errstate(invalid="ignore"):
            shares = game.alike(np.array([*fingerprints, own]), own).mean(axis=1)[:-1]
        if (shares >= _ALIKE).any():
            clusters[int(shares.argmax())].append(family)
        else:
            clusters.append([family])
            fingerprints.append(own)
    return [Family(game, members[0].sieve, partial(_all_drafts, members)) for members in clusters]


def _all_drafts(families: list[Family]) -> list[DraftForm]:
    return [draft for family in families for draft in family.drafts()]


def plausible_games(claims: Array, space: SearchSpace) -> dict[GameKind, float]:
    """The games that could give these claims, likeliest first, each with the claims' surprise.

    The surprise is minus the logarithm of the chance that a wrong scheme gives them all.
    """
    games: list[GameKind] = [
        Rolls(space, rarity, **entry) for rarity, entry in ranked(space.lists["ranges"])
    ]
    places = _places(claims)
    games.append(Multipliers(space, 0.0, max(places, 2) if places <= _MOST_PLACES else _UNCUT))
    if not places:
        games.append(Multipliers(space, math.log(10), 2, unit=100))
    surprises = {}
    for game in games:
        likelihoods = game.likelihoods(claims)
        possible = likelihoods > 0
        if possible.mean() >= _FEWEST_POSSIBLE and _varied(claims[possible], likelihoods[possible]):
            slip = _SLIP * np.median(likelihoods[possible])
            surprises[game] = float(-np.log(np.where(possible, likelihoods, slip)).sum())
    least = min(surprises.values(), default=0.0)
    kept = [game for game in surprises if surprises[game] <= least + _IMPLAUSIBLE]
    kept.sort(key=lambda game: surprises[game] + game.rarity)
    return {game: surprises[game] for game in kept[:_MOST_GAMES]}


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
