"""Offers large batches to plugins' batch digests, and holds them to `hashlib`."""

import warnings
from collections.abc import Callable

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.batches import HexRows, Pieces, take_pieces
from pfschemes.errors import PfschemesError, PluginError, shown
from pfschemes.plugins import Plugin, Registration, Registry
from pfschemes.schemes.digests import HashlibDigest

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
