"""The search space: plain data, ours and plugins', merged in the order of their registration."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from string import Template
from typing import Any, TypeAlias, TypeVar

from pfschemes.errors import DefinitionError, shown, suggestion
from pfschemes.plugins import Registry
from pfschemes.schemes.templates import parse_template
from pfschemes.schemes.yamlfile import read_yaml

T = TypeVar("T")
Lists: TypeAlias = dict[str, list[Any]]

INPUTS = ("server_seed", "client_seed", "nonce", "cursor")
_DIGEST_KEYS = ("algorithms", "separators", "last_separators", "layouts", "orders", *INPUTS)
# For each list of dicts: the keys that an entry must have, then those that it may have.
_ENTRIES = {
    "ranges": ({"n"}, {"first", "per"}),
    "rolls": ({"roll"}, {"like", "when"}),
    "draws": ({"h", "size"}, set()),
    "curves": ({"value"}, {"draw", "ending"}),
    "commitments": ({"algorithm"}, {"of", "key"}),
}
_LIST_KEYS = (*_DIGEST_KEYS, *_ENTRIES, "endings")
_SECTIONS = ("common", "rare", "choices")
# A part of a scheme is compiled inside a whole one, whose other parts are never run.
BARE_SCHEME = {"message": "{server_seed}", "digest": {"algorithm": "sha256"}, "outcome": "0"}


def built_in_space() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("space.yaml"))[0]


def ranked(items: Sequence[T]) -> list[tuple[float, T]]:
    """Each item with its rarity, which grows with its place and adds up over a scheme's parts."""
    return [(math.log(place), item) for place, item in enumerate(items, 1)]


class SearchSpace:
    """All the registered spaces as one. A faulty one is left out, and `faults` says why."""

    def __init__(self, registry: Registry) -> None:
        self.faults: list[str] = []
        parts = []
        for offer in registry.table("search_spaces").values():
            try:
                _check(offer.thing, registry)
                parts.append(offer.thing)
            except DefinitionError as error:
                whose = f"the search space {shown(offer.name)} of plugin {shown(offer.plugin.name)}"
                self.faults.append(f"{whose} is left out: {error}")
        self.lists = _merged(parts, _LIST_KEYS)
        common, rare, choices = (
            _merged([part.get(section, {}) for part in parts]) for section in _SECTIONS
        )
        self.widest = _merged([self.lists, rare], _LIST_KEYS)
        # Each tier holds the one before it.
        self.tiers = [{**self.lists, **common}, self.lists, self.widest]
        # The values that each `$name` in a formula may take.
        self._choices = {name: ranked(values) for name, values in choices.items()}

    def count(self, *texts: str) -> int:
        """How many ways there are to fill in the texts."""
        return math.prod(len(self._choices[name]) for name in self._names(texts))

    def expand(self, *texts: str) -> Iterator[tuple[float, list[str]]]:
        """Each way to fill in the texts, with its rarity. A name has one value in all of them."""
        names, templates = self._names(texts), list(map(Template, texts))
        for chosen in product(*(self._choices[name] for name in names)):
            values = {name: value for name, (_, value) in zip(names, chosen, strict=True)}
            rarity = sum(rarity for rarity, _ in chosen)
            yield rarity, [template.safe_substitute(values) for template in templates]

    def _names(self, texts: Sequence[str]) -> list[str]:
        named = Template(" ".join(texts)).get_identifiers()
        return [name for name in named if name in self._choices]


def _merged(parts: list[Mapping[str, Any]], keys: Iterable[str] | None = None) -> Lists:
    merged: Lists = {key: [] for key in keys or (key for part in parts for key in part)}
    for key, items in merged.items():
        for part in parts:
            items += [item for item in part.get(key, ()) if item not in items]
    return merged


def _check(space: Any, registry: Registry) -> None:
    _check_keys(space, (*_LIST_KEYS, *_SECTIONS))
    for section in ("common", "rare"):
        _check_keys(space.get(section, {}), _DIGEST_KEYS)
    for part in (space, space.get("common", {}), space.get("rare", {})):
        for key in part.keys() - _SECTIONS:
            for item in _listed(key, part[key]):
                _check_item(key, item, registry)
    choices = space.get("choices", {})
    _check_keys(choices, choices)
    for name, items in choices.items():
        _listed(name, items)


def _check_keys(part: Any, known: Iterable[str]) -> None:
    if not isinstance(part, Mapping):
        raise DefinitionError(f"expected a dict, got {shown(part)}")
    for key in part.keys() - set(known):
        raise DefinitionError(f"unknown key {shown(key)}{suggestion(str(key), known)}")


def _listed(key: str, items: Any) -> Iterable[Any]:
    if not isinstance(items, list | tuple) or not items:
        raise DefinitionError(f"{key}: expected a list with something in it")
    return items


def _check_item(key: str, item: Any, registry: Registry) -> None:
    if key in _ENTRIES:
        _check_entry(key, item)
        if key == "commitments":
            registry.find("digests", item["algorithm"])
    elif not isinstance(item, str):
        raise DefinitionError(f"{key}: expected text, got {shown(item)}")
    elif key == "algorithms":
        registry.find("digests", item)
    elif key in ("layouts", "orders"):
        words = item.replace("/", " ", key == "layouts").split()
        if "server_seed" not in words or not set(words) <= set(INPUTS):
            raise DefinitionError(f"{key}: {shown(item)} must name server_seed, and only inputs")
    elif key != "endings":
        parse_template(item, [key] if key in INPUTS else [], registry)


def _check_entry(key: str, entry: Any) -> None:
    needed, optional = _ENTRIES[key]
    _check_keys(entry, needed | optional)
    for name in needed - entry.keys():
        raise DefinitionError(f"{key}: an entry lacks {shown(name)}")
    for name, value in entry.items():
        if key != "ranges" and not isinstance(value, str):
            raise DefinitionError(f"{key}: {name} must be text")
        if key == "ranges" and not (isinstance(value, int) and (value > 0 or name == "first")):
            raise DefinitionError(f"{key}: {name} must be a whole number above 0")
