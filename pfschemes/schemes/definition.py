"""A scheme's keys as plain data, with the place in a file where each was written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, TypeAlias

Key: TypeAlias = tuple[str | int, ...]

FORMAT_VERSION = 1
_NEVER_INHERITED = {
    "title",
    "description",
    "evidence",
    "vectors",
    "era",
    "game",
    "extends",
    "other_names",
}
_MERGED_BY_NAME = {"params", "constants", "defaults", "steps"}
# Giving the first key of a pair drops the base's second, which would no longer hold.
_DISPLACES = {"chain": "commitment", "commitment": "chain", "outcome": "result"}


def site_of(scheme_id: str) -> str:
    return scheme_id.partition("/")[0]


@dataclass(frozen=True)
class Definition:
    id: str
    keys: Mapping[str, Any]
    # Builds the scheme again from this definition, in another process.
    rebuild: Callable[["Definition"], Any]
    path: Path | None = None
    # "file:line" for each key that came from a file.
    places: Mapping[Key, str] = field(default_factory=dict)
    # The name of the plugin that supplies the functions among its keys, if any.
    plugin: str = ""

    @property
    def is_file(self) -> bool:
        """True if it goes by its path, and has no catalogue id."""
        return self.id.lower().endswith((".yaml", ".yml"))

    @property
    def name(self) -> str:
        return PurePath(self.id).stem if self.is_file else self.id.rpartition("/")[2]

    @property
    def site(self) -> str:
        return self.name if self.is_file else site_of(self.id)

    def place(self, key: Key) -> str:
        """Where a key was written, or failing that the nearest key around it."""
        for length in range(len(key), -1, -1):
            if key[:length] in self.places:
                return self.places[key[:length]]
        return self.id

    def is_own(self, key: Key) -> bool:
        """True unless the key was written in a base's file."""
        return key not in self.places or self.places[key].rpartition(":")[0] == str(self.path)

    def problem(self, key: Key, message: str) -> str:
        """A fault as `dice.yaml:14: digest.algorithm: ...`."""
        label = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)
        return ": ".join(filter(None, [self.place(key), label.removeprefix("."), message]))

    def extending(self, base: "Definition") -> "Definition":
        """This definition on top of its base."""
        dropped = _NEVER_INHERITED | {_DISPLACES[key] for key in self.keys if key in _DISPLACES}
        if (
            base.site != self.site
            and not base.is_file
            and "chain" not in {**base.keys, **self.keys}
        ):
            # One site may compute as another does, and still make its seeds in its own way.
            dropped.add("seeds")
        keys = {key: value for key, value in base.keys.items() if key not in dropped}
        places = {key: place for key, place in base.places.items() if key and key[0] in keys}
        for key, value in self.keys.items():
            keys[key] = {**keys.get(key, {}), **value} if key in _MERGED_BY_NAME else value
        plugin = self.plugin or base.plugin
        return Definition(self.id, keys, self.rebuild, self.path, {**places, **self.places}, plugin)
