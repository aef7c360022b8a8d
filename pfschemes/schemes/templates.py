"""Templates such as `{client_seed}:{nonce}`: the one place where text becomes bytes."""

import binascii
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pfschemes.columns import Coded
from pfschemes.errors import DefinitionError, InputError, shown, suggestion
from pfschemes.extension.registry import Registration, Registry
from pfschemes.schemes.batch import ROW_ERRORS, Inputs
from pfschemes.schemes.protocols import Pieces
from pfschemes.troubles import Trouble

MAX_LENGTH = 1_000
MAX_VALUE_BYTES = 65_536
_TOKEN = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+")


@dataclass(frozen=True)
class Field:
    name: str
    filters: tuple[Registration, ...] = ()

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
            raise InputError(f"{self._label}: longer than the limit of {MAX_VALUE_BYTES:,} bytes")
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
    def names(self) -> frozenset[str]:
        return frozenset(part.name for part in self.parts if isinstance(part, Field))

    def render(self, inputs: Inputs, cursor: Any = None) -> Pieces:
        """The text for each row. A value that a filter refuses becomes its rows' trouble."""
        pieces: list[Any] = []
        for part in self.parts:
            piece: Any = part
            if isinstance(part, Field):
                value = cursor if part.name == "cursor" else inputs.names[part.name]
                piece = _piece(part, value, inputs)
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
    try:
        return Field(name, tuple(registry.find("filters", word) for word in filters))
    except DefinitionError as error:
        raise DefinitionError(str(error).replace("unknown ", "unknown filter ", 1)) from None


def _piece(field: Field, value: Any, inputs: Inputs) -> Any:
    if isinstance(value, np.ndarray):
        if not field.filters and value.dtype.kind == "i" and value.min() >= 0:
            return value
        value = Coded.of(value.tolist())
    column = value.compact() if isinstance(value, Coded) else None
    encoded: list[bytes] = []
    failed: dict[Trouble, list[int]] = {}
    for code, item in enumerate([value] if column is None else column.values):
        try:
            encoded.append(field.encode(item))
        except ROW_ERRORS as error:
            row = 0 if column is None else int(np.argmax(column.codes == code))
            failed.setdefault(inputs.trouble(error, row), []).append(code)
            encoded.append(b"")
    for trouble, codes in failed.items():
        inputs.troubles.mark(True if column is None else np.isin(column.codes, codes), trouble)
    return encoded[0] if column is None or len(encoded) == 1 else Coded(encoded, column.codes)


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).lower() if isinstance(value, bool) else str(value)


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
    return "".join(map(_text, value))


BUILT_IN_FILTERS: Mapping[str, Any] = {"unhex": unhex, "utf8": utf8, "join": join}
