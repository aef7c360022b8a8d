"""Templates such as `{client_seed}:{nonce}`: the one place where text becomes bytes."""

import binascii
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowError
from pfschemes.batches import ROW_ERRORS, BetColumns, HexRows, Pieces
from pfschemes.errors import DefinitionError, InputError, shown, suggestion
from pfschemes.parts import declare
from pfschemes.plugins import Registration, Registry

MAX_LENGTH = 1_000
MAX_FILTERS = 8
# For one value, and for all the values of one row together.
MAX_VALUE_BYTES = 65_536
# For the values in one template, times the number of digests that a bet needs.
MAX_HASHED_BYTES = 2**19
_TOO_LONG = f"longer than the limit of {MAX_VALUE_BYTES:,} bytes"
_TOKEN = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+")


@dataclass(frozen=True)
class Field:
    name: str
    filters: tuple[Registration, ...] = ()

    def piece(self, bets: BetColumns, cursor: Any) -> Any:
        if self.name == "cursor":
            return _piece(self, cursor, bets)
        key = (self.name, *(step.name for step in self.filters))
        if key not in bets.encoded:
            bets.encoded[key] = _piece(self, bets.names[self.name], bets)
        return bets.encoded[key]

    def encode(self, value: Any) -> bytes:
        for step in self.filters:
            value = step.plugin.guard(partial(self._filter, step, value))
        if isinstance(value, list | tuple | dict):
            raise InputError(f"{self.name} is a list, so write {{{self.name}|join}}")
        try:
            encoded = value if isinstance(value, bytes) else _text(value).encode()
        except UnicodeEncodeError:
            raise InputError(f"{self._label}: not valid Unicode text") from None
        if len(encoded) > MAX_VALUE_BYTES:
            raise InputError(f"{self._label}: {_TOO_LONG}")
        return encoded

    def _filter(self, step: Registration, value: Any) -> Any:
        try:
            return step.thing(value)
        except ValueError as error:
            whose = "" if step.plugin.first_party else f" (plugin {shown(step.plugin.name)})"
            raise InputError(f"{self._label}: {error}{whose}") from None

    @property
    def _label(self) -> str:
        return self.name.replace("_seed", " seed")


@dataclass(frozen=True)
class Template:
    text: str
    parts: tuple[bytes | Field, ...]

    @property
    def description(self) -> str:
        return f'"{self.text}"'

    @property
    def uses(self) -> frozenset[str]:
        return frozenset(part.name for part in self.parts if isinstance(part, Field))

    def on_columns(self, bets: BetColumns, cursor: Any = None) -> Pieces:
        """The text for each row. A value that a filter refuses becomes its rows' error."""
        pieces: list[Any] = []
        length: Any = 0
        for part in self.parts:
            piece: Any = part
            if isinstance(part, Field):
                piece, length = _within_limit(part.piece(bets, cursor), length, bets)
            if pieces and isinstance(piece, bytes) and isinstance(pieces[-1], bytes):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        return tuple(pieces)


def parse_template(text: str, names: Collection[str], registry: Registry) -> Template:
    if len(text) > MAX_LENGTH:
        raise DefinitionError(f"longer than the limit of {MAX_LENGTH:,} characters")
    parts: list[bytes | Field] = []
    faults: list[str] = []
    for token in _TOKEN.finditer(text):
        try:
            parts.append(_part(token, names, registry))
        except DefinitionError as error:
            faults.append(str(error))
    if faults:
        raise DefinitionError("; ".join(dict.fromkeys(faults)))
    return Template(text, tuple(parts))


def with_filters(text: str, name: str, old: tuple[str, ...], new: tuple[str, ...]) -> str:
    """A template's text, in which each field of this name and the `old` filters has the `new`."""

    def rewritten(token: re.Match[str]) -> str:
        words = [word.strip() for word in (token[1] or "").split("|")]
        return "{" + "|".join([name, *new]) + "}" if words == [name, *old] else token[0]

    return _TOKEN.sub(rewritten, text)


def _part(token: re.Match[str], names: Collection[str], registry: Registry) -> bytes | Field:
    text = token[0]
    if text in ("{", "}"):
        raise DefinitionError(
            f'a lone "{text}" at character {token.start() + 1}; double it to keep it'
        )
    if token[1] is None:
        try:
            return (text[0] if text in ("{{", "}}") else text).encode()
        except UnicodeEncodeError:
            raise DefinitionError("not valid Unicode text") from None
    name, *filters = (word.strip() for word in token[1].split("|"))
    if name not in names:
        raise DefinitionError(f"unknown field {shown(name)}{suggestion(name, names)}")
    if len(filters) > MAX_FILTERS:
        raise DefinitionError(f"more than the limit of {MAX_FILTERS} filters on one field")
    try:
        return Field(name, tuple(registry.find("filters", word) for word in filters))
    except DefinitionError as error:
        raise DefinitionError(str(error).replace("unknown ", "unknown filter ", 1)) from None


def _piece(field: Field, value: Any, bets: BetColumns) -> Any:
    if isinstance(value, np.ndarray | HexRows):
        if (whole := _whole_column(field, value)) is not None:
            return whole
        value = Coded.of(bets.each(value))
    column = value.compact() if isinstance(value, Coded) else None
    if column is not None and (texts := _all_at_once(field, column.values)) is not None:
        return texts[0] if len(texts) == 1 else Coded(texts, column.codes)
    encoded: list[bytes] = []
    failed: dict[RowError, list[int]] = {}
    for code, item in enumerate([value] if column is None else column.values):
        try:
            encoded.append(field.encode(item))
        except ROW_ERRORS as error:
            row = 0 if column is None else int(np.argmax(column.codes == code))
            failed.setdefault(bets.row_error(error, row), []).append(code)
            encoded.append(b"")
    for row_error, codes in failed.items():
        bets.errors.mark(True if column is None else np.isin(column.codes, codes), row_error)
    return encoded[0] if column is None or len(encoded) == 1 else Coded(encoded, column.codes)


def _all_at_once(field: Field, values: Sequence[Any]) -> list[bytes] | None:
    """Texts as bytes, with no Python call for each. None if any needs handling by itself."""
    with suppress(TypeError, ValueError):
        texts = list(map(str.encode, values))
        if max(map(len, texts)) <= MAX_VALUE_BYTES:
            filtered: list[bytes] | None = _through_filters(field, texts)
            return filtered
    return None


def _through_filters(field: Field, column: Any) -> Any:
    """The column after each of the field's filters, or None if one needs it value by value."""
    for step in field.filters:
        if column is None or step.declared.on_columns is None:
            return None
        column = step.plugin.guard(partial(step.declared.on_columns, column))
    return column


def _within_limit(piece: Any, length: Any, bets: BetColumns) -> tuple[Any, Any]:
    """Add a piece's length to each row's. Gives the piece, emptied in rows that grow too long."""
    if isinstance(piece, bytes):
        length = length + len(piece)
    elif isinstance(piece, Coded):
        length = length + piece.array(len, np.int64)
    longest = length if isinstance(length, int) else int(length.max())
    limit = min(MAX_VALUE_BYTES, MAX_HASHED_BYTES // bets.digests)
    if longest <= limit:
        bets.longest_text = max(bets.longest_text, longest)
        return piece, length
    too_long = length > limit
    most = MAX_VALUE_BYTES if limit == MAX_VALUE_BYTES else MAX_HASHED_BYTES
    message = f"the text to hash is longer than the limit of {most:,} bytes"
    bets.errors.mark(too_long, RowError(InputError, message))
    if isinstance(piece, bytes):
        piece = Coded.repeat(piece, bets.rows)
    if isinstance(piece, Coded):
        piece = Coded([*piece.values, b""], np.where(too_long, len(piece.values), piece.codes))
    return piece, length


def _whole_column(field: Field, column: Array | HexRows) -> Array | HexRows | None:
    """The column as a piece, if that takes no Python object for each row."""
    piece: Array | HexRows | None = _through_filters(field, column)
    if isinstance(piece, np.ndarray) and piece.ndim == 1:
        return piece if piece.dtype.kind == "i" and piece.min() >= 0 else None
    return piece


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _unhex_columns(column: Any) -> Any:
    if isinstance(column, HexRows):
        return column.raw
    # If a row is not hex, going value by value finds which.
    with suppress(ValueError):
        if isinstance(column, list):
            return list(map(binascii.unhexlify, column))
        if column.ndim == 2 and column.shape[1] % 2 == 0:
            raw = binascii.unhexlify(column.tobytes())
            return np.frombuffer(raw, np.uint8).reshape(len(column), -1)
    return None


def _shifted_columns(step: int, column: Any) -> Array | None:
    are_integers = isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind == "i"
    return column.astype(np.int64) + step if are_integers else None


@declare(on_columns=_unhex_columns)
def unhex(value: Any) -> bytes:
    """Hex digits of either case, as bytes."""
    text = _text(value)
    try:
        return binascii.unhexlify(text)
    except ValueError:
        stray = re.search(r"[^0-9a-fA-F]", text)
    if stray:
        raise ValueError(f"expected hex digits, but character {stray.start() + 1} is not one")
    raise ValueError(f"expected an even number of hex digits, got {len(text)}")


def utf8(value: Any) -> str:
    """Bytes as text, as in a browser: invalid runs become U+FFFD, a byte-order mark goes."""
    return value.decode("utf-8-sig", "replace") if isinstance(value, bytes) else _text(value)


def join(value: Any) -> str:
    """A list's items run together."""
    if not isinstance(value, list | tuple):
        raise ValueError("expected a list")
    if any(isinstance(item, list | tuple | dict) for item in value):
        raise ValueError("expected a flat list")
    texts = list(map(_text, value))
    if sum(map(len, texts)) > MAX_VALUE_BYTES:
        raise ValueError(_TOO_LONG)
    return "".join(texts)


@declare(on_columns=partial(_shifted_columns, 1))
def plus1(value: Any) -> int:
    """For a site that hashes one more than the nonce that it shows."""
    return _whole_number(value) + 1


@declare(on_columns=partial(_shifted_columns, -1))
def minus1(value: Any) -> int:
    """For a site that hashes one less than the nonce that it shows."""
    return _whole_number(value) - 1


def _whole_number(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, int):
        raise ValueError("expected a whole number")
    return value


BUILT_IN_FILTERS: Mapping[str, Any] = {
    function.__name__: function for function in (unhex, utf8, join, plus1, minus1)
}
