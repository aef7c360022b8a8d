"""Finds plugins and records who registered what. One plugin's failure never stops another."""

import importlib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

import pluggy

from pfschemes.errors import (
    DefinitionError,
    InputError,
    MissingExtraError,
    PfschemesError,
    PluginError,
    UndefinedOutcomeError,
    shown,
    suggestion,
)
from pfschemes.extension import hooks

NO_PLUGINS = "PFSCHEMES_NO_PLUGINS"
_PREFIX = "pfschemes_"
KINDS = tuple(name.removeprefix(_PREFIX) for name in vars(hooks) if name.startswith(_PREFIX))

# What a plugin may raise on purpose. Anything else is a crash.
_DELIBERATE = (DefinitionError, InputError, MissingExtraError, PluginError, UndefinedOutcomeError)
_DATA_KINDS = ("scheme_folders", "schemes", "commands", "search_spaces")

T = TypeVar("T")


@dataclass(frozen=True)
class Plugin:
    name: str
    module: str
    distribution: str
    first_party: bool = False

    def guard(self, action: Callable[[], T]) -> T:
        """Run the plugin's code, so that a crash in it becomes an error that names it."""
        try:
            return action()
        except _DELIBERATE:
            raise
        except (Exception, SystemExit) as error:
            raise self.failure(error) from error

    def failure(self, error: BaseException) -> PluginError:
        return PluginError(f"plugin {shown(self.name)} failed: {_summary(error)}")


@dataclass(frozen=True)
class Registration:
    name: str
    thing: Any
    plugin: Plugin


class Registry:
    """The loaded plugins, and what each of them adds."""

    def __init__(self) -> None:
        self.plugins: list[Plugin] = []
        self.failures: list[tuple[Plugin, str]] = []
        self._managers: dict[Plugin, pluggy.PluginManager] = {}
        self._tables: dict[str, dict[str, Registration]] = {}
        self._clashes: dict[tuple[str, str], str] = {}
        self._reported = 0

    def add(self, plugin: Plugin, load: Callable[[], object]) -> None:
        """Load a plugin and check its hooks. If it fails, nothing of it stays."""
        # A manager for each plugin keeps one's half-done registration away from the others.
        manager = pluggy.PluginManager("pfschemes")
        manager.add_hookspecs(hooks)
        try:
            manager.register(load(), plugin.name)
            _check_hook_names(manager)
        except (Exception, SystemExit) as error:
            self.failures.append((plugin, f"not loaded: {_summary(error)}"))
            return
        self.plugins.append(plugin)
        self._managers[plugin] = manager
        self._tables.clear()

    def table(self, kind: str) -> dict[str, Registration]:
        """Everything of one kind, by name. `kind` is a hook's name without `pfschemes_`."""
        if kind not in self._tables:
            table: dict[str, Registration] = {}
            for plugin in self.plugins:
                for registration in self._collect(plugin, kind):
                    self._enter(kind, table, registration)
            self._tables[kind] = table
        return self._tables[kind]

    def find(self, kind: str, name: str) -> Registration:
        table = self.table(kind)
        if (kind, name) in self._clashes:
            raise DefinitionError(self._clashes[kind, name])
        if name not in table:
            raise DefinitionError(f"unknown {shown(name)}{suggestion(name, table)}")
        return table[name]

    def unreported_failures(self) -> list[tuple[Plugin, str]]:
        """The failures since this was last called, so that a user is told of each once."""
        new, self._reported = self.failures[self._reported :], len(self.failures)
        return new

    def _collect(self, plugin: Plugin, kind: str) -> list[Registration]:
        found: list[Registration] = []

        def register(name: str, thing: Any) -> None:
            if not isinstance(name, str):
                raise TypeError("register() takes a name, then the thing")
            _check_thing(kind, name, thing)
            found.append(Registration(name, thing, plugin))

        try:
            getattr(self._managers[plugin].hook, _PREFIX + kind)(register=register)
        except (Exception, SystemExit) as error:
            self.failures.append((plugin, f"{_PREFIX}{kind} failed: {_summary(error)}"))
            return []
        return found

    def _enter(self, kind: str, table: dict[str, Registration], new: Registration) -> None:
        # Nothing refers to a folder by its name, so each plugin may call its own "schemes".
        owner = f"{new.plugin.module}:" if kind == "scheme_folders" else ""
        old = table.setdefault(owner + new.name, new)
        if old is new:
            return
        clash = (
            f"{shown(new.name)} is among the {kind.replace('_', ' ')} of both "
            f"{shown(old.plugin.name)} and {shown(new.plugin.name)}: rename or uninstall one"
        )
        self.failures.append((new.plugin, clash))
        # What we ship keeps its name, or one plugin could disable every scheme. A clash of
        # scheme ids disables only that id, so there nobody wins.
        if not old.plugin.first_party or kind == "schemes":
            self._clashes[kind, new.name] = clash


def default_registry() -> Registry:
    """The installed plugins; only our own while `PFSCHEMES_NO_PLUGINS` is set."""
    return installed_registry(outside_plugins_allowed())


def outside_plugins_allowed() -> bool:
    return os.environ.get(NO_PLUGINS, "") in ("", "0")


@cache
def installed_registry(outside_plugins: bool) -> Registry:
    ours = [(plugin, point) for plugin, point in _installed() if plugin.first_party]
    theirs = [(plugin, point) for plugin, point in _installed() if not plugin.first_party]
    if not outside_plugins and not theirs:
        return installed_registry(True)
    registry = Registry()
    core = Plugin("core", "pfschemes.builtin", "pfschemes", first_party=True)
    registry.add(core, lambda: importlib.import_module(core.module))
    for plugin, point in ours + theirs if outside_plugins else ours:
        registry.add(plugin, point.load)
    return registry


@cache
def _installed() -> list[tuple[Plugin, EntryPoint]]:
    found = []
    names: dict[int, str] = {}
    for point in entry_points(group="pfschemes"):
        # Reading a distribution's name parses its whole description, so do it once.
        if id(point.dist) not in names:
            names[id(point.dist)] = point.dist.name if point.dist else ""
        name = names[id(point.dist)]
        found.append((Plugin(point.name, point.value, name, name == "pfschemes"), point))
    return sorted(found, key=lambda pair: (pair[0].name, pair[0].distribution))


def _check_thing(kind: str, name: str, thing: Any) -> None:
    """Refuse now what would otherwise fail halfway through someone's history."""
    if kind == "scheme_folders" and not os.path.isdir(str(thing)):  # noqa: PTH112 - any name
        raise PluginError(f"{shown(thing, 200)} is not a folder")
    if kind == "schemes" and not isinstance(thing, Mapping):
        raise PluginError(f"{shown(name)} is not a dict of a scheme's keys")
    # A built-in formula function is a record, whose `call` is the function.
    if kind not in _DATA_KINDS and not callable(getattr(thing, "call", thing)):
        raise PluginError(f"{shown(name)} is not a function")


def _check_hook_names(manager: pluggy.PluginManager) -> None:
    known: Iterable[str] = [_PREFIX + kind for kind in KINDS]
    for name, caller in inspect.getmembers(manager.hook):
        unknown = isinstance(caller, pluggy.HookCaller) and not caller.has_spec()
        if unknown and not all(hook.optionalhook for hook in caller.get_hookimpls()):
            raise PluginError(f"unknown hook {shown(name)}{suggestion(name, known)}")


def _summary(error: BaseException) -> str:
    text = " ".join(str(error).split())
    return text if isinstance(error, PfschemesError) else f"{type(error).__name__}: {text}"
