"""Digests from `hashlib`, the authority, and from plugins' batch digests, which are held to it."""

import hashlib
import hmac
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes.batches import HexRows, Pieces, row_bytes, take_pieces
from pfschemes.errors import PfschemesError, PluginError, shown
from pfschemes.plugins import Plugin, Registration, Registry

_INNER_PAD = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD = bytes(byte ^ 0x5C for byte in range(256))
# Hashing a key's two blocks in advance pays once this many rows share it.
_ROWS_FOR_A_KEY = 8


@dataclass(frozen=True)
class HashlibDigest:
    """A `hashlib` algorithm, plain or as an HMAC."""

    hashlib_name: str
    keyed: bool
    uniform = True

    @property
    def digest_size(self) -> int:
        return hashlib.new(self.hashlib_name).digest_size

    def __call__(self, key: bytes, message: bytes) -> bytes:
        if self.keyed:
            return hmac.digest(key, message, self.hashlib_name)
        return hashlib.new(self.hashlib_name, message).digest()

    def on_columns(self, key: Pieces, message: Pieces, rows: int) -> Array:
        """The digest of each row, as bytes of shape (rows, digest size)."""
        keys = key[0] if len(key) == 1 else None
        if rows >= _ROWS_FOR_A_KEY and all(isinstance(piece, bytes) for piece in key):
            digests = self._under_one_key(row_bytes(key, 1)[0], row_bytes(message, rows))
        elif isinstance(keys, Coded) and len(keys.values) * _ROWS_FOR_A_KEY * 4 < rows:
            return self._by_key(keys, message)
        else:
            digests = self._under_own_keys(row_bytes(key, rows), row_bytes(message, rows))
        return np.frombuffer(b"".join(digests), np.uint8).reshape(rows, -1)

    def _by_key(self, keys: Coded[bytes], message: Pieces) -> Array:
        result = np.empty((len(keys), self.digest_size), np.uint8)
        for code, rows in groups(keys.codes):
            result[rows] = self.on_columns(
                (keys.values[code],), take_pieces(message, rows), len(rows)
            )
        return result

    def _key_block(self, key: bytes, size: int) -> bytes:
        """The key as one block, as in RFC 2104."""
        if len(key) > size:
            key = hashlib.new(self.hashlib_name, key).digest()
        return key.ljust(size, b"\0")

    def _under_own_keys(self, keys: list[bytes], messages: list[bytes]) -> list[bytes]:
        if not self.keyed or len(keys) == 1:
            return list(map(self, keys, messages))
        # Two plain hashes take less time than `hmac.digest` takes to set itself up.
        new = getattr(hashlib, self.hashlib_name, None) or partial(hashlib.new, self.hashlib_name)
        digests = []
        for key, message in zip(
            map(self._key_block, keys, repeat(new().block_size)), messages, strict=True
        ):
            inner = new(key.translate(_INNER_PAD) + message).digest()
            digests.append(new(key.translate(_OUTER_PAD) + inner).digest())
        return digests

    def _under_one_key(self, key: bytes, messages: Iterable[bytes]) -> list[bytes]:
        empty = hashlib.new(self.hashlib_name)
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
        new_inner = hashlib.new(self.hashlib_name, key.translate(_INNER_PAD)).copy
        new_outer = hashlib.new(self.hashlib_name, key.translate(_OUTER_PAD)).copy
        for message in messages:
            inner = new_inner()
            inner.update(message)
            outer = new_outer()
            outer.update(inner.digest())
            keep(outer.digest())
        return digests


def no_digest(key: bytes, message: bytes) -> bytes:
    """The algorithm `none`: the message itself."""
    return message


def built_in_digests() -> dict[str, Any]:
    names = sorted(filter(_is_usable, hashlib.algorithms_available))
    return {
        "none": no_digest,
        **{name: HashlibDigest(name, keyed=False) for name in names},
        **{f"hmac-{name}": HashlibDigest(name, keyed=True) for name in names},
    }


def _is_usable(name: str) -> bool:
    """SHAKE has no fixed length, and OpenSSL may list algorithms that it has turned off."""
    try:
        return hashlib.new(name).digest_size > 0
    except ValueError:
        return False


# Below this many rows, a call to a batch digest costs more than hashlib does.
_FEWEST_ROWS = 64
_ROWS_CHECKED = 16
_checked: set[tuple[object, ...]] = set()
_distrusted: set[Plugin] = set()


def accelerated(
    registry: Registry, digest: HashlibDigest, key: Pieces, message: Pieces, rows: int, job: int
) -> Array | None:
    """The digest of each row from a plugin that agrees with `hashlib`, if one takes the batch."""

    def ask(offer: Registration) -> Array | None:
        result: Array | None = offer.plugin.guard(
            lambda: offer.thing(
                digest.hashlib_name, key if digest.keyed else None, message, rows, job
            )
        )
        use = (offer.plugin, offer.name, digest, _piece_kinds(key), _piece_kinds(message))
        if result is not None and use not in _checked:
            _check(offer, result, digest, key, message, rows)
            _checked.add(use)
        return result

    return _first_answer(registry, ask) if job and rows >= _FEWEST_ROWS else None


def accelerated_trails(
    registry: Registry, digest: HashlibDigest, hashes: Array, in_hex: bool, steps: int, job: int
) -> Array | None:
    """`hashes`, then the digest of each, and so on for `steps`, if a plugin offers that."""

    def ask(offer: Registration) -> Array | None:
        if not hasattr(offer.thing, "trails"):
            return None
        result: Array | None = offer.plugin.guard(
            lambda: offer.thing.trails(digest.hashlib_name, hashes, in_hex, steps, job)
        )
        if result is not None:
            if getattr(result, "shape", None) != ((steps + 1) * len(hashes), hashes.shape[1]):
                raise _disagreement(offer)
            earlier, later = result[: -len(hashes)], result[len(hashes) :]
            message = HexRows(earlier) if in_hex else earlier
            _check(offer, later, digest, (), (message,), steps * len(hashes))
        return result

    return _first_answer(registry, ask) if len(hashes) >= _FEWEST_ROWS else None


def _first_answer(registry: Registry, ask: Callable[[Registration], Array | None]) -> Array | None:
    for offer in registry.table("batch_digests").values():
        if offer.plugin in _distrusted:
            continue
        try:
            result = ask(offer)
        except PfschemesError as error:
            _distrusted.add(offer.plugin)
            warnings.warn(f"{error}; using hashlib instead", stacklevel=1)
            continue
        if result is not None:
            return result
    return None


def _check(
    offer: Registration,
    result: Array,
    digest: HashlibDigest,
    key: Pieces,
    message: Pieces,
    rows: int,
) -> None:
    sample = np.linspace(0, rows - 1, _ROWS_CHECKED).astype(np.int64)
    expected = digest.on_columns(
        take_pieces(key, sample), take_pieces(message, sample), len(sample)
    )
    form = isinstance(result, np.ndarray) and (result.dtype, result.shape)
    if form != (expected.dtype, (rows, expected.shape[1])) or (result[sample] != expected).any():
        raise _disagreement(offer)


def _disagreement(offer: Registration) -> PluginError:
    return PluginError(f"plugin {shown(offer.plugin.name)} disagrees with hashlib")


def _piece_kinds(pieces: Pieces) -> tuple[object, ...]:
    """What kinds of piece there are: each kind takes its own path through a batch digest."""
    return tuple(getattr(piece, "ndim", type(piece)) for piece in pieces)
