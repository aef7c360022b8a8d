"""Holds a scheme's keys to the JSON Schema, and words each fault for the file's author."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from pfschemes.errors import shown, suggestion
from pfschemes.formula import limits
from pfschemes.schemes.definition import FORMAT_VERSION, Key

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the catalogue inside the package; a checkout has it alongside.
CATALOGUE = (
    _PACKAGE / "_schemes" if (_PACKAGE / "_schemes").is_dir() else _PACKAGE.parent / "schemes"
)

MOST_FAULTS = 50
_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "keys and values",
}


def json_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((CATALOGUE / "schema.json").read_bytes())
    return schema


@cache
def _validator() -> Any:
    # These take longer to import than a roll takes to run.
    import jsonschema
    import referencing

    base = jsonschema.Draft202012Validator
    strict = base.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    validator = jsonschema.validators.extend(base, type_checker=strict)  # type: ignore[no-untyped-call]
    # An empty registry, so that no reference is ever downloaded.
    return validator(json_schema(), registry=referencing.Registry())


def schema_faults(keys: Mapping[str, Any]) -> list[tuple[Key, str]]:
    """Each fault with the key that has it, stopping once there are more than `MOST_FAULTS`."""
    version = keys.get("version", FORMAT_VERSION)
    if type(version) is int and version > FORMAT_VERSION:
        message = f"format {version} needs a newer pfschemes; this one reads {FORMAT_VERSION}"
        return [(("version",), message)]
    # Constants are free in form, and checking a long table item by item is slow.
    tables = keys.get("constants")
    light = {**keys, "constants": dict.fromkeys(tables, 0)} if isinstance(tables, dict) else keys
    faults: Iterator[tuple[Key, str]]
    faults = (fault for error in _validator().iter_errors(light) for fault in _worded(error))
    if isinstance(tables, dict):
        faults = chain(faults, _constant_faults(tables, ("constants",)))
    found: dict[tuple[Key, str], None] = {}
    for fault in faults:
        found[fault] = None
        if len(found) > MOST_FAULTS:
            break
    return list(found)


def _constant_faults(value: Any, key: Key) -> Iterator[tuple[Key, str]]:
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _constant_faults(item, (*key, name))
    elif not isinstance(value, str | int | float):
        yield key, "has no value" if value is None else "must be text, a number, a list or a table"
    elif isinstance(value, str) and len(value) > limits.TEXT_LENGTH:
        yield key, f"longer than the limit of {limits.TEXT_LENGTH:,} characters"


def _worded(error: Any) -> Iterator[tuple[Key, str]]:
    key, value, rule = tuple(error.absolute_path), error.instance, error.validator_value
    if "propertyNames" in error.schema_path:
        yield (*key, value), "a name has only letters, digits and _, and starts with no digit"
    elif key in (("message",), ("outcome",)) and _is_bare_field(value):
        yield key, "YAML took this for keys and values; quote a value that starts with {"
    elif error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        for name in (name for name in value if name not in known):
            hint = suggestion(str(name), known) or f"; expected one of {', '.join(known)}"
            yield (*key, name), f"unknown key{hint}"
    elif error.validator == "required":
        yield from (((*key, name), "is missing") for name in rule if name not in value)
    elif error.validator in ("enum", "const"):
        known = list(map(str, rule if error.validator == "enum" else [rule]))
        hint = suggestion(str(value), known) or f"; expected {' or '.join(known)}"
        yield key, f"unknown {shown(value)}{hint}"
    elif error.validator == "type":
        wanted = " or ".join(_TYPES[name] for name in (rule if isinstance(rule, list) else [rule]))
        got = "nothing" if value is None else shown(value)
        braced = isinstance(value, dict | list) and "string" in rule
        hint = "; quote a value that starts with { or [" if braced else ""
        yield key, f"expected {wanted}, got {got}{hint}"
    elif error.validator == "minLength":
        yield key, "is empty"
    else:
        yield key, error.message[:200]


def _is_bare_field(value: Any) -> bool:
    """True for what YAML makes of an unquoted `{nonce}`."""
    return isinstance(value, dict) and list(value.values()) == [None] and "plugin" not in value
