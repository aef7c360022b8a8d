"""The digests of a batch, read as one string of bits for each row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import DefinitionError, UndefinedOutcomeError
from pfschemes.formula import limits

# The digests for the cursor's n-th value, as bytes of shape (rows, digest size).
Digests = Callable[[int], Array]


class Read(NamedTuple):
    """One read of the first row, kept to explain a result."""

    digest: int
    bit: int
    width: int
    value: int
    rejected: bool


class Stream:
    """Some consecutive digests end to end. A digest is computed when it is first read."""

    def __init__(self, digests: Digests, first: int, count: int) -> None:
        self._digests = digests
        self.first = first
        self.digest_bytes: int = digests(first).shape[1]
        self.bits = 8 * self.digest_bytes * count
        # One number while all rows agree, and a column once rejections have moved some further.
        self.position: Array | int = 0
        # The first `_filled` bytes of each row, with room for more.
        self._joined = digests(first)
        self._filled = self.digest_bytes

    def peek(self, width: int, at: Array | int, rows: Array | None = None) -> Array:
        """The `width` bits from bit `at`, which must lie within the stream.

        `rows` narrows the read to some rows; `at` is then a column for just those.
        """
        if isinstance(at, int):
            start, end = self._window(at // 8, (at + width + 7) // 8)
            return _integers(self._bytes(start, end), at - 8 * start, width)
        joined = self._joined_through((int(at.max()) + width + 7) // 8)
        # A byte past the end is only ever shifted out, so any byte may stand in for it.
        places = np.minimum((at >> 3)[:, None] + np.arange((width + 14) // 8), joined.shape[1] - 1)
        which = np.arange(len(at)) if rows is None else rows
        return _integers(joined[which[:, None], places], at & 7, width)

    def _window(self, start: int, end: int) -> tuple[int, int]:
        """Widen these bytes to a word of their digest where there is one: it needs no copying."""
        word = 4 if end - start <= 4 else 8
        digest_start = start - start % self.digest_bytes
        first = min(start, digest_start + self.digest_bytes - word)
        fits = digest_start <= first and end <= first + word
        return (first, first + word) if fits else (start, end)

    def _bytes(self, start: int, end: int) -> Array:
        size = self.digest_bytes
        first, last = start // size, (end - 1) // size
        blocks = [self._digests(self.first + index) for index in range(first, last + 1)]
        joined = blocks[0] if first == last else np.concatenate(blocks, axis=1)
        return joined[:, start - first * size : end - first * size]

    def _joined_through(self, end: int) -> Array:
        size = self.digest_bytes
        while self._filled < end:
            if self._filled == self._joined.shape[1]:
                # Doubling keeps the copying linear in the number of digests.
                self._joined = np.concatenate([self._joined, np.zeros_like(self._joined)], axis=1)
            block = self._digests(self.first + self._filled // size)
            self._joined[:, self._filled : self._filled + size] = block
            self._filled += size
        return self._joined


class StreamColumns:
    """All the digests of a batch, and the stream that is now being read."""

    def __init__(self, digests: Digests, *, endless: bool, per_choice: bool = False) -> None:
        self.digests = digests
        self.endless = endless
        self.per_choice = per_choice
        self.stream = Stream(digests, 0, limits.DIGESTS if endless and not per_choice else 1)
        self.reads: list[Read] | None = None
        self._choices = 0

    def bits(self, n: int) -> Array:
        """The next `n` bits of each row, as unsigned big-endian integers."""
        stream = self.stream
        if np.max(stream.position) + n > stream.bits:
            raise UndefinedOutcomeError("the digest ran out")
        values = stream.peek(n, stream.position)
        self.note(stream.position, n, values)
        stream.position = stream.position + n
        return values

    def fraction(self, n: int = 32) -> Array:
        """`bits(n) / 2**n`."""
        return self.bits(n).astype(np.float64) / float(1 << n)

    def begin_choice(self) -> None:
        """Give the coming `randint` a digest of its own, where the scheme asks for that."""
        if not self.per_choice:
            return
        if self._choices == limits.DIGESTS:
            raise DefinitionError(
                f"one bet needs more than the limit of {limits.DIGESTS:,} digests"
            )
        self.stream = Stream(self.digests, self._choices, 1)
        self._choices += 1

    def note(self, at: Array | int, width: int, values: Array, rejected: bool = False) -> None:
        if self.reads is not None:
            digest, bit = divmod(int(np.ravel(at)[0]), 8 * self.stream.digest_bytes)
            self.reads.append(
                Read(self.stream.first + digest, bit, width, int(values[0]), rejected)
            )


def _integers(data: Array, skip: Array | int, width: int) -> Array:
    """The `width` bits that follow the first `skip` bits of each row of bytes."""
    rows, size = data.shape
    spare = 8 * size - width - skip
    mask = (1 << width) - 1
    if size <= 8 and width < 64:
        if size not in (4, 8):
            data = np.concatenate([np.zeros((rows, 8 - size), np.uint8), data], axis=1)
        words: Array = data.view(">u4" if size == 4 else ">i8")[:, 0].astype(np.int64)
        if width < 8 * size:
            words >>= spare
            words &= mask
        return words
    whole = np.ascontiguousarray(data).view(f"V{size}")[:, 0].tolist()
    wide: Array = np.fromiter(map(int.from_bytes, whole), object, rows)
    wide = (wide >> (spare if isinstance(spare, int) else spare.astype(object))) & mask
    return wide.astype(np.int64) if width < 64 else wide
