"""Calls each of the four parts on a whole batch: on columns if it can, or else bet by bet."""

import math
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.batches import BetColumns, HexRows, Outcomes, Pieces, row_bytes
from pfschemes.errors import UndefinedOutcomeError, UnevenBatchError
from pfschemes.formula import limits
from pfschemes.formula.functions.plugins import from_plugin
from pfschemes.formula.run import Run
from pfschemes.formula.stream import StreamColumns
from pfschemes.parts import Bet, BetStream
from pfschemes.plugins import Registration
from pfschemes.schemes.mapping import INFINITE_OUTCOME, outcomes_from


def commitments(part: Registration, bets: BetColumns) -> list[str]:
    """The commitment of each row, in lower case; it means nothing where a row has an error."""
    if on_columns := part.declared.on_columns:
        hashes = part.plugin.guard(lambda: _as_hashes(on_columns(bets), bets.rows))
    else:
        each = _each_bet(bets)
        found = bets.for_each_row(lambda row: _call(part, str, each[row]))
        hashes = [commitment or "" for commitment in found]
    return [commitment.lower().removeprefix("0x") for commitment in hashes]


def messages(part: Registration, bets: BetColumns, cursor: Any) -> Pieces:
    if on_columns := part.declared.on_columns:
        return part.plugin.guard(lambda: _as_pieces(on_columns(bets, cursor), bets.rows))
    each, cursors = _each_bet(bets), bets.each(cursor)

    def build(row: int) -> bytes:
        message = _call(part, (bytes, str), each[row], cursors[row])
        return message.encode() if isinstance(message, str) else bytes(message)

    return (Coded([message or b"" for message in bets.for_each_row(build)], np.arange(bets.rows)),)


def digests(part: Registration, bets: BetColumns, key: Pieces, message: Pieces) -> Array:
    """Each row's digest, as bytes of shape (rows, digest size)."""
    if (on_columns := part.declared.on_columns) and not bets.batch.recheck:
        return part.plugin.guard(
            lambda: _as_digests(on_columns(key, message, bets.rows), bets.rows)
        )
    keys, texts = row_bytes(key, bets.rows), row_bytes(message, bets.rows)
    found = bets.for_each_row(lambda row: _call(part, bytes, keys[row], texts[row]))
    sizes = {len(digest) for digest in found if digest is not None}
    if len(sizes) > 1:
        raise UnevenBatchError
    blank = bytes(sizes.pop() if sizes else part.declared.digest_size or 32)
    joined = b"".join(blank if digest is None else digest for digest in found)
    return np.frombuffer(joined, np.uint8).reshape(bets.rows, len(blank))


def outcomes(part: Registration, stream: StreamColumns, bets: BetColumns) -> Outcomes:
    if on_columns := part.declared.on_columns:
        return part.plugin.guard(lambda: _as_outcomes(on_columns(stream, bets), bets))
    each, count = _each_bet(bets), limits.DIGESTS if stream.endless else 1

    def outcome(row: int) -> Any:
        def digest(index: int) -> bytes | None:
            return stream.digests(index)[row].tobytes() if 0 <= index < count else None

        return part.plugin.guard(lambda: _plain(part.thing(BetStream(digest), each[row])))

    return Outcomes.of(bets.for_each_row(outcome), bets.errors)


def _call(part: Registration, expected: type | tuple[type, ...], *arguments: Any) -> Any:
    """One call of a part, which must give the expected type."""
    result = part.plugin.guard(lambda: part.thing(*arguments))
    if not isinstance(result, expected):
        raise part.plugin.failure(TypeError(f"{part.name} returned {type(result).__name__}"))
    return result


def _each_bet(bets: BetColumns) -> list[Bet]:
    seeds = [bets.each(bets[name]) for name in ("server_seed", "client_seed", "nonce")]
    params = {name: bets.each(value) for name, value in bets.batch.params.items()}
    return [
        Bet(
            server,
            client,
            nonce,
            {name: values[row] for name, values in params.items()},
            bets.constants,
        )
        for row, (server, client, nonce) in enumerate(zip(*seeds, strict=True))
    ]


def _as_hashes(result: Any, rows: int) -> list[str]:
    hashes = list(result)
    if len(hashes) != rows or not all(isinstance(commitment, str) for commitment in hashes):
        raise TypeError("on_columns did not return a list with a hash for each bet")
    return hashes


def _as_pieces(result: Any, rows: int) -> Pieces:
    # A list is refused: one with a message for each bet would be run together into one message.
    if not isinstance(result, tuple) or not all(_is_piece(piece, rows) for piece in result):
        raise TypeError("on_columns did not return a tuple of bytes and columns")
    return result


def _is_piece(piece: Any, rows: int) -> bool:
    if isinstance(piece, np.ndarray):
        form = piece.dtype.kind in "iuO" if piece.ndim == 1 else piece.dtype == np.uint8
        return form and piece.ndim in (1, 2) and len(piece) == rows
    return isinstance(piece, bytes) or (isinstance(piece, Coded | HexRows) and len(piece) == rows)


def _as_digests(result: Any, rows: int) -> Array:
    if getattr(result, "dtype", None) != np.uint8 or result.ndim != 2 or len(result) != rows:
        raise TypeError("on_columns did not return an array of uint8 with a row for each bet")
    return np.asarray(result)


def _as_outcomes(result: Any, bets: BetColumns) -> Outcomes:
    if isinstance(result, Outcomes):
        return result
    return outcomes_from(Run(bets.rows, bets.errors), from_plugin(result, bets.rows))


def _plain(result: Any) -> Any:
    """A plugin's result as a number, text or a flat list of them."""
    if isinstance(result, np.generic | np.ndarray):
        result = result.tolist()
    if isinstance(result, list | tuple):
        items = map(_plain, result)
        return [part for item in items for part in (item if isinstance(item, list) else [item])]
    if isinstance(result, float) and not math.isfinite(result):
        raise UndefinedOutcomeError(INFINITE_OUTCOME)
    if not isinstance(result, int | float | str):
        raise TypeError(f"it returned {type(result).__name__}, not a number, text or list")
    return int(result) if isinstance(result, bool) else result
