"""Offers large batches to plugins' batch digests, and holds them to `hashlib`."""

import warnings

import numpy as np

from pfschemes.columns import Array
from pfschemes.errors import PfschemesError, PluginError, shown
from pfschemes.extension.registry import Plugin, Registration, Registry
from pfschemes.schemes.hashing import HashlibDigest, take_pieces
from pfschemes.schemes.protocols import Pieces

# Below this many rows, a call to a batch digest costs more than hashlib does.
_FEWEST_ROWS = 64
_ROWS_CHECKED = 16
_checked: set[tuple[object, ...]] = set()
_distrusted: set[Plugin] = set()


def accelerated(
    registry: Registry, digest: HashlibDigest, key: Pieces, message: Pieces, rows: int, job: int
) -> Array | None:
    """The digest of each row from a plugin that agrees with `hashlib`, if one takes the batch."""
    offers = registry.table("batch_digests").values() if job and rows >= _FEWEST_ROWS else ()
    for offer in offers:
        if offer.plugin in _distrusted:
            continue
        try:
            result = _ask(offer, digest, key, message, rows, job)
        except PfschemesError as error:
            _distrusted.add(offer.plugin)
            warnings.warn(f"{error}; using hashlib instead", stacklevel=1)
            continue
        if result is not None:
            return result
    return None


def _ask(
    offer: Registration, digest: HashlibDigest, key: Pieces, message: Pieces, rows: int, job: int
) -> Array | None:
    result: Array | None = offer.plugin.guard(
        lambda: offer.thing(digest.algorithm, key if digest.keyed else None, message, rows, job)
    )
    use = (offer.plugin, offer.name, digest, _shape(key), _shape(message))
    if result is None or use in _checked:
        return result
    sample = np.linspace(0, rows - 1, _ROWS_CHECKED).astype(np.int64)
    expected = digest.many(take_pieces(key, sample), take_pieces(message, sample), len(sample))
    form = isinstance(result, np.ndarray) and (result.dtype, result.shape)
    if form != (expected.dtype, (rows, expected.shape[1])) or (result[sample] != expected).any():
        raise PluginError(f"plugin {shown(offer.plugin.name)} disagrees with hashlib")
    _checked.add(use)
    return result


def _shape(pieces: Pieces) -> tuple[object, ...]:
    """What kinds of piece there are: each kind takes its own path through a batch digest."""
    return tuple(getattr(piece, "ndim", type(piece)) for piece in pieces)
