"""The four parts of a scheme: commitment, message, digest and outcome mapping.

A part is a plain function of one bet. It may also declare facts about itself, and a way to work on
whole columns. The built-in parts declare the same things, and the engine asks for nothing else.
"""

import hashlib
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field, fields
from typing import Any, Protocol, TypeVar

from pfschemes._util.columns import Array
from pfschemes.batches import Outcome, Pieces
from pfschemes.errors import UndefinedOutcomeError, shown, suggestion


@dataclass(frozen=True)
class Bet:
    """The inputs of one bet. `params` includes defaults, and `constants` the scheme's own."""

    server_seed: str = field(repr=False)
    client_seed: str | None = None
    nonce: int | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    constants: Mapping[str, Any] = field(default_factory=dict, repr=False)


class BetStream:
    """One bet's digests: whole, or as a stream of bits that is read from the front."""

    def __init__(self, digests: Callable[[int], bytes | None]) -> None:
        self._digests = digests
        self._next = self._unread = self._unread_bits = 0

    def digest(self, index: int = 0) -> bytes:
        """The digest for the cursor's first value, or for a later one."""
        digest = self._digests(index)
        if not digest:
            raise UndefinedOutcomeError("the digest ran out")
        return digest

    def bits(self, n: int) -> int:
        """The next `n` bits, as an unsigned big-endian integer."""
        while self._unread_bits < n:
            digest = self.digest(self._next)
            self._next += 1
            self._unread = self._unread << 8 * len(digest) | int.from_bytes(digest)
            self._unread_bits += 8 * len(digest)
        self._unread_bits -= n
        value, self._unread = divmod(self._unread, 1 << self._unread_bits)
        return value

    def fraction(self, n: int = 32) -> float:
        """`bits(n) / 2**n`."""
        return self.bits(n) / (1 << n)


class Commitment(Protocol):
    """From the server seed to the hash that is shown before betting."""

    def __call__(self, bet: Bet, /) -> str: ...


class MessageBuilder(Protocol):
    """From a bet and a cursor to the bytes that are hashed."""

    def __call__(self, bet: Bet, cursor: int, /) -> bytes: ...


class Digest(Protocol):
    """From a key and a message to bytes. The key is empty if the scheme names none."""

    def __call__(self, key: bytes, message: bytes, /) -> bytes: ...


class OutcomeMapping(Protocol):
    """From a bet's digests to its result. Raise `UndefinedOutcomeError` if it has none."""

    def __call__(self, stream: BetStream, bet: Bet, /) -> Outcome: ...


class BatchDigest(Protocol):
    """Computes a `hashlib` digest, or its HMAC if there is a key, for many rows at once.

    Gives bytes of shape (rows, digest size), or None to leave the batch to `hashlib`. `job` is
    roughly how many digests the caller's whole job needs, for judging whether to load at all.
    """

    def __call__(
        self, algorithm: str, key: Pieces | None, message: Pieces, rows: int, job: int
    ) -> Array | None: ...


class Filter(Protocol):
    """From a template's value to text or bytes. Raise `ValueError` to refuse the value."""

    def __call__(self, value: Any, /) -> Any: ...


@dataclass(frozen=True)
class Declared:
    """What a part says about itself, in attributes of these names. All are optional."""

    # The part in words, for `show` and for explanations.
    description: str | None = None
    # The seeds, parameters and constants that it reads from the bet. None stands for any of them.
    uses: frozenset[str] | None = None
    # The same work for a whole batch, on any thread. `COLUMN_ARGUMENTS` has its arguments.
    on_columns: Callable[..., Any] | None = None

    # The rest are for digests. `keyed` is True if it needs a key, and False if it takes none.
    keyed: bool | None = None
    digest_size: int | None = None
    # Every digest is as likely as any other, so that random bytes can stand in for it.
    uniform: bool = False
    # It equals this `hashlib` algorithm, or its HMAC if keyed, so a batch digest may compute it.
    hashlib_name: str | None = None

    @staticmethod
    def by(part: object) -> "Declared":
        """Raises `TypeError` for a fact that cannot be used."""
        facts = {name: fact for name in _FACTS if (fact := getattr(part, name, None)) is not None}
        for name, (is_usable, wanted) in _CHECKS.items():
            if name in facts and not is_usable(facts[name]):
                raise TypeError(f"declares {name} as {shown(facts[name])}; it must be {wanted}")
        if "uses" in facts:
            facts["uses"] = frozenset(facts["uses"])
        return Declared(**facts)


_FACTS = tuple(fact.name for fact in fields(Declared))
_CHECKS: Mapping[str, tuple[Callable[[Any], bool], str]] = {
    "uses": (lambda names: isinstance(names, list | tuple | Set), "a list of names"),
    "on_columns": (callable, "a function"),
    "digest_size": (lambda size: isinstance(size, int) and size > 0, "a number of bytes"),
    "hashlib_name": (lambda name: str(name) in hashlib.algorithms_available, "a name in hashlib"),
}
PartT = TypeVar("PartT")


def declare(**facts: Any) -> Callable[[PartT], PartT]:
    """A decorator that gives a function the attributes of `Declared`."""
    for name in facts:
        if name not in _FACTS:
            raise TypeError(f"a part cannot declare {shown(name)}{suggestion(name, _FACTS)}")

    def with_facts(part: PartT) -> PartT:
        vars(part).update(facts)
        return part

    return with_facts


# The arguments of `on_columns` for each protocol, with what it returns.
COLUMN_ARGUMENTS: Mapping[type, tuple[str, ...]] = {
    Commitment: ("bets",),  # a list of hashes in hex
    MessageBuilder: ("bets", "cursor"),  # `Pieces`
    Digest: ("key", "message", "rows"),  # bytes of shape (rows, digest size)
    OutcomeMapping: ("stream", "bets"),  # a column, or a list of columns
    Filter: ("column",),  # a column, or None to be called for each value
}
