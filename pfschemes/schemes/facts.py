"""What a scheme says about itself and its site, beside the calculation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pfschemes.formula.syntax import Formula
from pfschemes.schemes.parts import Hash

# The grades of evidence, best first. A scheme that states none is its user's own.
GRADES = {
    "live": "real bets replay",
    "operator": "matches the operator's own example or calculator",
    "peer": "matches a third party's test",
    "documented": "from a description alone, so a mismatch proves nothing",
    "own": "your own scheme, taken at its word",
}


@dataclass(frozen=True)
class Doubt:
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
class Chain:
    """`link` gives the previous round's hash. The games are those that this scheme played."""

    link: Hash
    anchors: tuple[Anchor, ...] = ()
    first_game: int | None = None
    last_game: int | None = None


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
