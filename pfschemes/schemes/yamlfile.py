"""Reads and writes scheme files. Every trap of YAML is settled here, and only here.

Values are built from the parser's events, never by PyYAML's own rules, which would turn the seed
`000123` into 83, let a repeated key win silently, and expand aliases without limit.
"""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from pfschemes.errors import SchemeError, shown
from pfschemes.schemes.definition import Key

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 50_000
# Each of these is held to the JSON Schema, which takes far longer than reading it.
MAX_SETTINGS = 8_000
MAX_KEY_LENGTH = 200

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}"
_MOST_FAULTS = 20
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,300}")
_DOUBLE = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+([eE][-+]?[0-9]+)?|[eE][-+][0-9]+)")
_WORDS = {"true": True, "false": False, "True": True, "False": False, "null": None, "~": None}
# Where a scalar is text whatever it looks like: seeds, hashes, amounts, formulas and prose.
_TEXT = re.compile(
    r"title|description|extends|game|message|randint|outcome|accept"
    r"|(steps|defaults|requires|sources|doubt|other_names)/[^/]*|era/(from|to|note)"
    r"|(commitment|digest|chain)/(of|key)|chain/anchors/\d+/(hash|salt)"
    r"|bet/(wins|multiplier|payout|requires/\d+|doubt/when)|nonce/counter"
    r"|vectors/\d+/(server_seed|client_seed|commitment|stake|payout|source|note|params/.*)"
)


def read_yaml(path: Path) -> tuple[dict[str, Any], dict[Key, str], list[str]]:
    """A file's keys, the "file:line" of each, and any faults that did not stop the reading."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SchemeError([f"{path}: cannot be read: {error.strerror}"]) from None
    if len(data) > MAX_BYTES:
        raise SchemeError([f"{path}: larger than the limit of {MAX_BYTES:,} bytes"])
    reader = _Reader(str(path), yaml.parse(data, _Loader))
    try:
        return reader.document(), reader.places, reader.faults
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = 'quote a value that starts with { [ or a quotation mark, or that holds ": "'
        fault = f"not valid YAML: {error.problem}; {advice}"
        if "nesting" in str(error.problem):
            fault = _TOO_DEEP
        raise SchemeError([f"{path}:{line}: {fault}"]) from None
    except yaml.YAMLError:
        raise SchemeError([f"{path}: not YAML text in UTF-8 or UTF-16"]) from None


class _Reader:
    def __init__(self, name: str, events: Iterator[yaml.Event]) -> None:
        self.name, self.events = name, events
        self.places: dict[Key, str] = {(): f"{name}:1"}
        self.faults: list[str] = []
        self.count = self.settings = 0

    def document(self) -> dict[str, Any]:
        starts = (event for event in self.events if isinstance(event, yaml.NodeEvent))
        first = next(starts, None)
        if not isinstance(first, yaml.MappingStartEvent):
            raise SchemeError(
                [f"{self.name}:1: expected a scheme's keys, such as message and digest"]
            )
        keys = self._mapping(())
        if (second := next(starts, None)) and getattr(second, "value", True):
            raise self._refusal(second, "a file holds one scheme, but a second starts here")
        return keys

    def _value(self, event: yaml.Event, key: Key) -> Any:
        self.count += 1
        if self.count > MAX_VALUES:
            raise self._refusal(event, f"more than the limit of {MAX_VALUES:,} values")
        if key[0] != "constants" and (key[0] != "vectors" or len(key) < 4):
            self.settings += 1
        if self.settings > MAX_SETTINGS:
            limit = f"the limit of {MAX_SETTINGS:,} values outside constants and outcomes"
            raise self._refusal(event, f"more than {limit}")
        if isinstance(event, yaml.AliasEvent):
            raise self._refusal(event, "aliases are not allowed; use constants or extends")
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise self._refusal(event, "tags are not allowed")
        if isinstance(event, yaml.ScalarEvent):
            return _scalar(event, key)
        if len(key) >= MAX_DEPTH:
            raise self._refusal(event, _TOO_DEEP)
        return self._mapping(key) if isinstance(event, yaml.MappingStartEvent) else self._list(key)

    def _list(self, key: Key) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            if key[0] != "constants" and len(key) < 3:
                self.places[(*key, len(items))] = self._place(event)
            items.append(self._value(event, (*key, len(items))))
        return items

    def _mapping(self, key: Key) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                self._value(event, (*key, "?"))
                raise self._refusal(event, "a key must be text; quote a value that starts with {")
            name = event.value
            if len(name) > MAX_KEY_LENGTH:
                raise self._refusal(event, f"a key is longer than the limit of {MAX_KEY_LENGTH}")
            if name in entries and len(self.faults) < _MOST_FAULTS:
                self.faults.append(f"{self._place(event)}: {shown(name)} is given twice")
            self.places[(*key, name)] = self._place(event)
            entries[name] = self._value(next(self.events), (*key, name))
        return entries

    def _place(self, event: yaml.Event) -> str:
        return f"{self.name}:{event.start_mark.line + 1 if event.start_mark else 1}"

    def _refusal(self, event: yaml.Event, message: str) -> SchemeError:
        return SchemeError([*self.faults, f"{self._place(event)}: {message}"])


def _scalar(event: yaml.ScalarEvent, key: Key) -> Any:
    text = event.value
    if event.style or event.tag:
        return text
    if not text:
        return None
    if key[0] != "constants" and _TEXT.fullmatch("/".join(map(str, key))):
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DOUBLE.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    return _WORDS.get(text, text)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Anything that starts with a digit might be taken for a number by some other reader.
        style = None if re.match(r"[A-Za-z]", text) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def write_yaml(keys: Mapping[str, Any]) -> str:
    """Keys as YAML that reads back the same."""
    return "".join(
        yaml.dump(
            {key: value},
            Dumper=_Dumper,
            sort_keys=False,
            allow_unicode=True,
            width=1000,
            default_flow_style=None if isinstance(value, dict | list) else False,
        )
        for key, value in keys.items()
    )
