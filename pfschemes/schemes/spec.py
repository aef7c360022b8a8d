"""What a scheme states about itself, its site and its results, as typed facts.

Most of these keys are optional. Whatever must be inferred for a file that lacks them is inferred
here, and no other module reads meaning from a name or from a formula.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from pfschemes._util.text import plain_name
from pfschemes.batches import Outcomes
from pfschemes.formula.syntax import Formula
from pfschemes.schemes.definition import Definition

# The grades of evidence, best first. A scheme that states none is its user's own.
GRADES = {
    "live": "real bets replay",
    "operator": "matches the operator's own example or calculator",
    "peer": "matches a third party's test",
    "documented": "from a description alone, so a mismatch proves nothing",
    "own": "your own scheme, taken at its word",
}
_ERA_ENDING = re.compile(r"-(v\d+|vx|legacy|\d{4})$")
# From the narrowest to the widest.
_ALPHABETS = {
    "hex": re.compile("[0-9a-fA-F]+"),
    "alphanumeric": re.compile("[0-9a-zA-Z]+"),
    "printable": re.compile("[!-~]+"),
}
_RETURN = re.compile(r"0\.9\d+|9\d|99\d")


@dataclass(frozen=True)
class StatedDoubt:
    """A reason why a difference may be ours and not the site's, and when it applies."""

    reason: str
    when: Formula | None = None


@dataclass(frozen=True)
class Anchor:
    """A known hash at the old end of a chain. `game` is its own number, where games have one."""

    hash: str
    game: int | None = None
    salt: str | None = None
    length: int | None = None
    # Worked out by us from a later hash, so not the operator's commitment.
    derived: bool = False


@dataclass(frozen=True)
class NonceRule:
    # The nonces at which a seed pair may start; the first is where our own house starts.
    first: tuple[int, ...]
    # Schemes with the same counter share one run of nonces.
    counter: str
    # A parameter that tells apart the records of one bet, which share its nonce.
    part: str | None = None


@dataclass(frozen=True)
class Vector:
    """A known result, and where it came from."""

    server_seed: str
    outcome: Any
    client_seed: str | None = None
    nonce: int | None = None
    params: Mapping[str, Any] | None = None
    commitment: str | None = None
    game: int | None = None
    stake: str | None = None
    payout: str | None = None
    evidence: str | None = None
    source: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Era:
    """When the site used a scheme. The dates are as precise as they are known."""

    start: str | None = None
    end: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Result:
    """The fair game that a scheme's outcome stands for. Whatever is not known is None."""

    kind: str | None = None
    # For a number: its least and greatest values, and the distance between neighbours.
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = None
    # A house edge that the formulas have built in, as a fraction.
    edge: float | None = None

    @property
    def span(self) -> int | None:
        """The roll that stands for 100%: the power of ten or two at or just above `maximum`."""
        top = max(self.maximum or 0, 0.5)
        powers = (base ** round(math.log(top, base)) for base in (10, 2))
        return next((span for span in powers if span >= 1 and 0.97 * span < top <= span), None)

    @property
    def places(self) -> int:
        """The decimal places of `step`, up to eight."""
        return _decimal_places(self.step or 1)


@dataclass(frozen=True)
class SeedShape:
    """What the site's server seeds look like."""

    alphabet: str
    lengths: tuple[int, ...]

    @staticmethod
    def of(seeds: list[str]) -> "SeedShape | None":
        """The narrowest shape that these seeds have."""
        for alphabet, pattern in _ALPHABETS.items() if seeds else ():
            if all(map(pattern.fullmatch, seeds)):
                return SeedShape(alphabet, tuple(sorted(set(map(len, seeds)))))
        return None

    def fits(self, text: str) -> bool:
        return len(text) in self.lengths and bool(_ALPHABETS[self.alphabet].fullmatch(text))


@dataclass(frozen=True, eq=False, repr=False)
class Spec:
    id: str
    # The id without its site.
    name: str
    site: str
    # The game's name without its era: schemes that share site and game are its eras.
    game: str
    # Every name under which a history may list this game, in the form of `plain_name`.
    game_names: frozenset[str]
    title: str
    description: str
    evidence: str
    era: Era | None
    sources: tuple[str, ...]
    # Values for inputs that a record may omit.
    defaults: Mapping[str, str]
    unordered: bool
    # True if all players bet on the same seeds, which therefore have no gaps or reuse.
    shared_seeds: bool
    nonces: NonceRule
    seed_shape: SeedShape | None
    # A chain's salt, where that is a constant and not an input.
    fixed_salt: str | None
    stated_result: Result
    vectors: list[Vector]


def read_spec(definition: Definition) -> Spec:
    keys, name = definition.keys, definition.name
    game = str(keys.get("game", _ERA_ENDING.sub("", name)))
    title = str(keys.get("title", definition.id))
    era, nonce = keys.get("era"), keys.get("nonce", {})
    first = nonce.get("first", [0, 1])
    vectors = [Vector(**vector) for vector in keys.get("vectors", ())]
    salt = keys.get("constants", {}).get(keys.get("chain", {}).get("salt", "salt"))
    return Spec(
        id=definition.id,
        name=name,
        site=definition.site,
        game=game,
        game_names=frozenset(map(plain_name, [name, game, title, *keys.get("other_names", ())])),
        title=title,
        description=str(keys.get("description", "")),
        evidence=str(keys.get("evidence", "own")),
        era=None if era is None else Era(era.get("from"), era.get("to"), era.get("note")),
        sources=tuple(keys.get("sources", ())),
        defaults=keys.get("defaults", {}),
        unordered=keys.get("compare") == "unordered",
        shared_seeds="chain" in keys or bool(keys.get("shared_seeds")),
        nonces=NonceRule(_as_tuple(first), nonce.get("counter", definition.id), nonce.get("part")),
        seed_shape=_seed_shape(keys.get("seeds"), vectors),
        fixed_salt=str(salt) if "chain" in keys and salt is not None else None,
        stated_result=Result(**keys.get("result", {})),
        vectors=vectors,
    )


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list) else (value,)


def _seed_shape(stated: Mapping[str, Any] | None, vectors: list[Vector]) -> SeedShape | None:
    """A calculator takes any text for a seed, so only real bets show what the site's look like."""
    if stated:
        return SeedShape(stated["alphabet"], _as_tuple(stated["length"]))
    return SeedShape.of([vector.server_seed for vector in vectors if vector.evidence == "live"])


def with_role(name: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    """A parameter's keys, with its `role`, and the `unit` of an edge."""
    words = name.lower().split("_")
    # A board has an edge too, but that is a whole number.
    named_so = "edge" in words and ("house" in words or keys.get("type") != "integer")
    role = "edge" if "assumed" in keys or named_so else "choice"
    if name in ("steps", "picks") or (keys.get("type") == "array" and "default" not in keys):
        role = "steps"
    role = keys.get("role", role)
    default = keys.get("default", 1)
    in_percent = role == "edge" and isinstance(default, int | float) and default >= 0.5
    return {"role": role, "unit": "percent" if in_percent else "fraction", **keys}


def infer_die(stated: Result, sample: Outcomes | None, *, in_parts: bool) -> Result:
    """The facts of a die, if a sample of outcomes spreads evenly from 0 to a round number.

    A list can be a die only if a bet comes `in_parts`, when it holds that part's rolls.
    """
    rolls = None if sample is None or sample.errors.any() else sample.value
    if in_parts and isinstance(rolls, list) and rolls:
        rolls = rolls[0]
    if not isinstance(rolls, np.ndarray) or rolls.dtype.kind not in "if" or rolls.min() < 0:
        return stated
    span = Result(maximum=float(rolls.max())).span
    if not span or not 0.4 < np.median(rolls) / span < 0.6:
        return stated
    step = stated.step or 1 / 10 ** _decimal_places(rolls)
    return Result("die", stated.minimum or 0, stated.maximum or span, step, stated.edge)


def _decimal_places(numbers: Any) -> int:
    exact = (places for places in range(8) if np.all(np.round(numbers, places) == numbers))
    return next(exact, 8)


def infer_edge(stated: Result, formulas: Iterable[Formula]) -> Result:
    """With the edge that a number such as 0.99 in the formulas shows, if it may be a crash game."""
    if stated.edge is not None or stated.kind not in (None, "crash"):
        return stated
    numbers = (value for formula in formulas for value in formula.literals)
    return replace(stated, edge=next(filter(None, map(edge_left_by, numbers)), None))


def edge_left_by(number: object) -> float | None:
    """The edge that goes with a return to player: 0.01 for 0.99, 99 or 990."""
    found = _RETURN.fullmatch(str(number)) if isinstance(number, int | float) else None
    return float(1 - Decimal("0." + found[0].removeprefix("0."))) if found else None
