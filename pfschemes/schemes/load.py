"""From a file or a dict to a scheme: validated and compiled, with all its faults at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pfschemes.errors import SchemeError
from pfschemes.plugins import Registry
from pfschemes.schemes.compile import Compiler, compile_scheme
from pfschemes.schemes.definition import Definition, Key
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.validation import MOST_FAULTS, schema_faults
from pfschemes.schemes.yamlfile import read_yaml

# Where a scheme written in Python may put a function, and the key that names a plugin's there.
_FUNCTION_KEYS = {
    "commitment": "plugin",
    "message": "plugin",
    "digest": "algorithm",
    "outcome": "plugin",
}


@dataclass(frozen=True)
class Draft:
    """A definition without the keys that the schema refused, which `problems` reports."""

    definition: Definition
    problems: list[str] = field(default_factory=list)
    refused: list[Key] = field(default_factory=list)

    def extending(self, base: "Draft") -> "Draft":
        definition = self.definition.extending(base.definition)
        return Draft(definition, base.problems + self.problems, base.refused + self.refused)

    def failing(self, key: Key, message: str) -> SchemeError:
        return _error([*self.problems, self.definition.problem(key, message)])


def draft_from_file(scheme_id: str, path: Path, *, validate: bool = True) -> Draft:
    keys, places, faults = read_yaml(path)
    draft = Draft(Definition(scheme_id, keys, compile_scheme, path, places), faults)
    return _validated(draft, keys) if validate else draft


def draft_from_keys(
    scheme_id: str, given: Mapping[str, Any], plugin: str = "", *, validate: bool = True
) -> Draft:
    """A scheme written in Python, whose four parts may be functions."""
    if not isinstance(given, Mapping):
        raise SchemeError([f"{scheme_id}: expected a dict of a scheme's keys"])
    keys = _as_in_yaml(given)
    plain = dict(keys)
    for part, slot in _FUNCTION_KEYS.items():
        if callable(keys.get(part)):
            keys[part] = {slot: keys[part]}
        if isinstance(keys.get(part), dict) and callable(keys[part].get(slot)):
            plain[part] = {**keys[part], slot: "function"}
    draft = Draft(Definition(scheme_id, keys, compile_scheme, plugin=plugin))
    return _validated(draft, plain) if validate else draft


def _as_in_yaml(value: Any) -> Any:
    """A copy as a file would give it: keys are text, and tuples and ranges are lists."""
    if isinstance(value, Mapping):
        return {str(name): _as_in_yaml(item) for name, item in value.items()}
    return list(map(_as_in_yaml, value)) if isinstance(value, list | tuple | range) else value


def _validated(draft: Draft, plain: Mapping[str, Any]) -> Draft:
    faults = schema_faults(plain)
    if not faults:
        return draft
    problems = [*draft.problems, *(draft.definition.problem(*fault) for fault in faults)]
    if len(faults) > MOST_FAULTS or faults[0][0] == ("version",):
        raise _error(problems)
    keys = _as_in_yaml(draft.definition.keys)
    refused = [_remove(keys, key) for key, _ in faults]
    return Draft(replace(draft.definition, keys=keys), problems, refused)


def _remove(keys: dict[str, Any], key: Key) -> Key:
    """Take a refused value out, with any list that holds it, so that the rest can be compiled."""
    key = key[: next((n for n, part in enumerate(key) if isinstance(part, int)), len(key))]
    holder: Any = keys
    for part in key[:-1]:
        holder = holder.get(part, {})
    if len(key) == 2 and key[0] in ("params", "steps", "constants") and key[1] in holder:
        # The name stays, so that the formulas that use it are not blamed as well.
        holder[key[1]] = {} if key[0] == "params" else "0"
    elif key:
        holder.pop(key[-1], None)
    return key


def finish(draft: Draft, registry: Registry) -> Scheme:
    compiler = Compiler(draft.definition, registry)
    scheme = compiler.scheme()
    if scheme is not None and not draft.problems:
        return scheme
    found = [
        draft.definition.problem(key, message)
        for key, message in compiler.faults
        if not any(key[: len(refused)] == refused for refused in draft.refused)
    ]
    raise _error(draft.problems + found)


def _error(problems: list[str]) -> SchemeError:
    def in_file_order(problem: str) -> tuple[str, int]:
        file, _, line = problem.partition(": ")[0].rpartition(":")
        return file, int(line) if line.isdecimal() else 0

    ordered = sorted(dict.fromkeys(problems), key=in_file_order)
    if len(ordered) > MOST_FAULTS:
        ordered[MOST_FAULTS:] = ["and more"]
    return SchemeError(ordered)
