"""A scheme's settings and a player's choices: read from text and checked."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pfschemes._util.text import read_list, read_number
from pfschemes.errors import InputError, shown, suggestion
from pfschemes.formula import limits
from pfschemes.schemes.spec import with_role

_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_TAKEN_AS_WRITTEN = ("minimum", "maximum", "items", "assumed", "description", "role", "unit")
_EXPECTED = {"integer": "a whole number", "number": "a number", "boolean": "true or false"}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    minimum: float | None = None
    maximum: float | None = None
    enum: tuple[Any, ...] | None = None
    default: Any = None
    from_length: bool = False
    # For a list: the type of its items, which `minimum` and `maximum` then bound.
    items: str | None = None
    # Set if the default is our guess at a house edge: "fixed" or "varies-with-stake".
    assumed: str | None = None
    description: str = ""
    # The player's "choice" or "steps", the house's "rule" or "edge", or a round's "input".
    role: str = "choice"
    # For an edge: "fraction" or "percent".
    unit: str = "fraction"
    # For a rule or an edge: what the site is known to use, beside the default.
    known: tuple[Any, ...] = ()

    @staticmethod
    def from_definition(name: str, keys: Mapping[str, Any]) -> "Parameter":
        keys = with_role(name, keys)
        sample = keys.get("default", (keys.get("enum") or [0.0])[0])
        guessed = {bool: "boolean", str: "string", list: "array"}.get(type(sample), "number")
        kind = keys.get("type", "integer" if "from" in keys else guessed)
        stated = {key: keys[key] for key in _TAKEN_AS_WRITTEN if key in keys}
        enum = tuple(map(Parameter(name, kind).read, keys["enum"])) if "enum" in keys else None
        parameter = Parameter(name, kind, enum=enum, from_length="from" in keys, **stated)
        parameter = replace(parameter, known=tuple(map(parameter.read, keys.get("known", ()))))
        if "default" not in keys:
            return parameter
        return replace(parameter, default=parameter.read(keys["default"]))

    def is_known(self, value: Any) -> bool:
        """For a rule of the house: whether the site is known to use this value, if any is known."""
        values = [*self.known, *([] if self.default is None else [self.default])]
        if self.assumed == "varies-with-stake":
            return not self.known or bool(min(values) <= value <= max(values))
        return not values or self.enum is not None or value in values

    def read(self, given: Any) -> Any:
        """The value that text, or a Python value, stands for. A list comes back as a tuple."""
        if self.type == "array":
            return tuple(self._item(item) for item in self._listed(given))
        value = self._scalar(given, self.type)
        if self.enum is None:
            return value
        for allowed in self.enum:
            if allowed == value or str(allowed).lower() == str(value).strip().lower():
                return allowed
        raise InputError(f"{self.name}: expected {self.allowed}, got {shown(given)}")

    @property
    def allowed(self) -> str:
        """What it may be, in words."""
        if self.enum is not None:
            return "one of " + ", ".join(map(str, self.enum))
        words = {"string": "text", "array": "a list"}.get(self.type) or _EXPECTED[self.type]
        if self.minimum is not None and self.maximum is not None:
            return f"{words} from {self.minimum} to {self.maximum}"
        if self.minimum is not None:
            return f"{words} from {self.minimum} up"
        return words if self.maximum is None else f"{words} up to {self.maximum}"

    @property
    def example(self) -> Any:
        """Some value that it may have."""
        if self.default is not None or self.enum:
            return self.enum[0] if self.enum and self.default is None else self.default
        least = next((bound for bound in (self.minimum, self.maximum) if bound is not None), 1)
        return {"array": [least], "string": "00", "boolean": False}.get(self.type, least)

    def _listed(self, given: Any) -> list[Any]:
        if isinstance(given, str):
            try:
                parsed = json.loads(given, parse_float=str, parse_int=str)
            except (ValueError, RecursionError):
                parsed = None
            # Text items, such as seeds, may hold any character but the comma that parts them.
            split = given.split(",") if self.items == "string" and given else read_list(given)
            given = parsed if isinstance(parsed, list) else split
        if not isinstance(given, list | tuple) or len(given) > limits.LIST_ITEMS:
            raise InputError(f"{self.name}: expected a list of up to {limits.LIST_ITEMS:,} items")
        return list(given)

    def _item(self, item: Any) -> Any:
        if self.items is None and isinstance(item, str):
            # Only a number that would be written the same again is safe to take as one.
            number = read_number(item)
            if number is None or str(_plain(number)) != item:
                return item
        return self._scalar(item, self.items or "number")

    def _scalar(self, given: Any, kind: str) -> Any:
        if kind == "string" and isinstance(given, str | int):
            return str(given)
        if kind == "boolean" and str(given).strip().lower() in _WORDS:
            return _WORDS[str(given).strip().lower()]
        # An edge of "1%" is not 1, while a roll of 49.5 is often written "49.5%".
        numeric = kind in ("integer", "number") and (self.name == "target" or "%" not in str(given))
        number = read_number(str(given)) if numeric else None
        value = None if number is None else _plain(number)
        if (
            value is None
            or (isinstance(value, float) and (kind == "integer" or not math.isfinite(value)))
            or (self.minimum is not None and value < self.minimum)
            or (self.maximum is not None and value > self.maximum)
        ):
            raise InputError(f"{self.name}: expected {self.allowed}, got {shown(given)}")
        return value


def _plain(number: Any) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)


def read_parameters(
    declared: Mapping[str, Parameter], given: Mapping[str, Any], needed: frozenset[str]
) -> dict[str, Any]:
    """Values for the declared parameters, with defaults. Only the needed ones must have one."""
    values = {}
    for name, parameter in declared.items():
        if given.get(name) is not None:
            values[name] = parameter.read(given[name])
        elif parameter.default is not None:
            values[name] = parameter.default
        elif name in needed:
            raise InputError(f"{name} is missing: expected {parameter.allowed} (-p {name}=...)")
    return values


def refuse_unknown(given: Mapping[str, Any], known: list[str]) -> None:
    for name in given:
        if name not in known:
            hint = suggestion(name, known) or f"; it takes {', '.join(known) or 'none'}"
            raise InputError(f"the scheme has no parameter {shown(name)}{hint}")


def formula_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters as formulas take them, with lists in place of tuples."""
    return {name: list(item) if isinstance(item, tuple) else item for name, item in values.items()}
