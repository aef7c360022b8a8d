"""Digests from `hashlib`, the authority, for one message or for a batch."""

import binascii
import hashlib
import hmac
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from pfschemes.columns import Array, Coded, groups
from pfschemes.schemes.batch import split_rows, take_column
from pfschemes.schemes.protocols import HexRows, Pieces

_INNER_PAD = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD = bytes(byte ^ 0x5C for byte in range(256))
# Hashing a key's two blocks in advance pays once this many rows share it.
_ROWS_FOR_A_KEY = 8


@dataclass(frozen=True)
class HashlibDigest:
    """A `hashlib` algorithm, plain or as an HMAC."""

    algorithm: str
    keyed: bool

    def __call__(self, key: bytes, message: bytes) -> bytes:
        if self.keyed:
            return hmac.digest(key, message, self.algorithm)
        return hashlib.new(self.algorithm, message).digest()

    def many(self, key: Pieces, message: Pieces, rows: int) -> Array:
        """The digest of each row, as bytes of shape (rows, digest size)."""
        if rows >= _ROWS_FOR_A_KEY and all(isinstance(piece, bytes) for piece in key):
            digests = self._under_one_key(row_bytes(key, 1)[0], row_bytes(message, rows))
        elif (keys := _repeated_keys(key, rows)) is not None:
            return self._by_key(keys, message)
        else:
            digests = self._under_own_keys(row_bytes(key, rows), row_bytes(message, rows))
        return np.frombuffer(b"".join(digests), np.uint8).reshape(rows, -1)

    def _by_key(self, keys: Coded[bytes], message: Pieces) -> Array:
        result = np.empty((len(keys), hashlib.new(self.algorithm).digest_size), np.uint8)
        for code, rows in groups(keys.codes):
            result[rows] = self.many((keys.values[code],), take_pieces(message, rows), len(rows))
        return result

    def _key_block(self, key: bytes, size: int) -> bytes:
        """The key as one block, as in RFC 2104."""
        if len(key) > size:
            key = hashlib.new(self.algorithm, key).digest()
        return key.ljust(size, b"\0")

    def _under_own_keys(self, keys: list[bytes], messages: list[bytes]) -> list[bytes]:
        if not self.keyed or len(keys) == 1:
            return list(map(self, keys, messages))
        # Two plain hashes take less time than `hmac.digest` takes to set itself up.
        new = getattr(hashlib, self.algorithm, None) or partial(hashlib.new, self.algorithm)
        digests = []
        for key, message in zip(
            map(self._key_block, keys, repeat(new().block_size)), messages, strict=True
        ):
            inner = new(key.translate(_INNER_PAD) + message).digest()
            digests.append(new(key.translate(_OUTER_PAD) + inner).digest())
        return digests

    def _under_one_key(self, key: bytes, messages: Iterable[bytes]) -> list[bytes]:
        empty = hashlib.new(self.algorithm)
        digests: list[bytes] = []
        keep = digests.append
        if not self.keyed:
            for message in messages:
                state = empty.copy()
                state.update(message)
                keep(state.digest())
            return digests
        # The key's two blocks are hashed once.
        key = self._key_block(key, empty.block_size)
        new_inner = hashlib.new(self.algorithm, key.translate(_INNER_PAD)).copy
        new_outer = hashlib.new(self.algorithm, key.translate(_OUTER_PAD)).copy
        for message in messages:
            inner = new_inner()
            inner.update(message)
            outer = new_outer()
            outer.update(inner.digest())
            keep(outer.digest())
        return digests


def _repeated_keys(key: Pieces, rows: int) -> Coded[bytes] | None:
    if (
        len(key) == 1
        and isinstance(key[0], Coded)
        and len(key[0].values) * _ROWS_FOR_A_KEY * 4 < rows
    ):
        return key[0]
    return None


def no_digest(key: bytes, message: bytes) -> bytes:
    """The algorithm `none`: the message itself."""
    return message


def built_in_digests() -> dict[str, Any]:
    # The SHAKE functions have no fixed length.
    names = sorted(name for name in hashlib.algorithms_available if "shake" not in name)
    return {
        "none": no_digest,
        **{name: HashlibDigest(name, keyed=False) for name in names},
        **{f"hmac-{name}": HashlibDigest(name, keyed=True) for name in names},
    }


def take_pieces(pieces: Pieces, rows: Array) -> Pieces:
    return tuple(take_column(piece, rows) for piece in pieces)


def row_bytes(pieces: Pieces, rows: int) -> list[bytes]:
    """The pieces run together, row by row."""
    layout, columns = b"", []
    for piece in pieces:
        if isinstance(piece, bytes):
            layout += piece.replace(b"%", b"%%")
        else:
            layout += b"%d" if isinstance(piece, np.ndarray) and piece.ndim == 1 else b"%b"
            columns.append(_items(piece))
    if layout == b"%b":
        return columns[0]
    if len(columns) == 1:
        return [layout % value for value in columns[0]]
    return [
        layout % values for values in (zip(*columns, strict=True) if columns else repeat((), rows))
    ]


def _items(column: Array | HexRows | Coded[bytes]) -> list[Any]:
    if isinstance(column, HexRows):
        text = binascii.hexlify(column.raw.tobytes())
        column = np.frombuffer(text, np.uint8).reshape(len(column), 2 * column.raw.shape[1])
    if isinstance(column, np.ndarray) and column.ndim == 2:
        return split_rows(column)
    return list(column.tolist())
