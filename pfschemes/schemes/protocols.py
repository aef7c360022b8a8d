"""The four parts of a scheme, as a plugin writes them: plain functions of one bet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from pfschemes.columns import Array, Coded
from pfschemes.errors import UndefinedOutcomeError

Outcome: TypeAlias = int | float | str | list[int | float | str]


@dataclass(frozen=True, eq=False)
class HexRows:
    """A column of lower-case hex text, kept as the bytes that it spells: shape (rows, size).

    On a chain one digest is the next seed, and in this form it needs no conversion.
    """

    raw: Array = field(repr=False)

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, row: int) -> str:
        return str(self.raw[row].tobytes().hex())

    def take(self, rows: Array | slice) -> "HexRows":
        return HexRows(self.raw[rows])

    def tolist(self) -> list[str]:
        if not self.raw.size:
            return [""] * len(self)
        return self.raw.tobytes().hex(" ", self.raw.shape[1]).split()


# A key or a message for each bet of a batch, as pieces to run together. A piece is one of:
#   bytes                   the same in every row
#   an array (rows,)        non-negative integers, to write in decimal
#   an array (rows, width)  uint8: bytes that vary by row, all of one length
#   HexRows                 the same, to write in hex
#   Coded[bytes]            bytes that vary by row, of any lengths
Piece: TypeAlias = bytes | Array | HexRows | Coded[bytes]
Pieces: TypeAlias = tuple[Piece, ...]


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
