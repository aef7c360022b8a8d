"""Finds plugins and records who registered what. One plugin's failure never stops another."""

import importlib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from inspect import Parameter
from typing import Any, TypeVar

import pluggy

from pfschemes import hookspecs
from pfschemes.errors import (
    DefinitionError,
    InputError,
    MissingExtraError,
    PfschemesError,
    PluginError,
    UndefinedOutcomeError,
    UnevenBatchError,
    shown,
    suggestion,
)
from pfschemes.formula.syntax import Function
from pfschemes.parts import (
    COLUMN_ARGUMENTS,
    BatchDigest,
    Commitment,
    Declared,
    Digest,
    Filter,
    MessageBuilder,
    OutcomeMapping,
)
from pfschemes.sources import Reader

NO_PLUGINS = "PFSCHEMES_NO_PLUGINS"
_PREFIX = "pfschemes_"
KINDS = tuple(name.removeprefix(_PREFIX) for name in vars(hookspecs) if name.startswith(_PREFIX))

# What a plugin may raise on purpose. Anything else is a crash.
_DELIBERATE = (
    *(DefinitionError, InputError, MissingExtraError, PluginError, UndefinedOutcomeError),
    *(MemoryError, UnevenBatchError),
)
_PROTOCOLS: Mapping[str, type] = {
    "commitments": Commitment,
    "messages": MessageBuilder,
    "digests": Digest,
    "mappings": OutcomeMapping,
    "filters": Filter,
    "readers": Reader,
    "batch_digests": BatchDigest,
}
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
    declared: Declared = field(default_factory=Declared)

    @property
    def uses(self) -> frozenset[str]:
        return self.declared.uses or frozenset()

    def using(self, names: Iterable[str]) -> "Registration":
        """The same part, taken to read these names."""
        return replace(self, declared=replace(self.declared, uses=frozenset(names)))


def checked(kind: str, name: str, thing: Any, plugin: Plugin) -> Registration:
    """Refuse now what would otherwise fail halfway through someone's history."""
    if kind == "scheme_folders" and not os.path.isdir(str(thing)):  # noqa: PTH112 - any name
        raise PluginError(f"{shown(thing, 200)} is not a folder")
    if kind == "schemes" and not isinstance(thing, Mapping):
        raise PluginError(f"{shown(name)} is not a dict of a scheme's keys")
    is_function = callable(thing) or (kind == "functions" and isinstance(thing, Function))
    if kind not in _DATA_KINDS and not is_function:
        raise PluginError(f"{shown(name)} is not a function")
    if (protocol := _PROTOCOLS.get(kind)) is None:
        return Registration(name, thing, plugin)
    try:
        declared = Declared.by(thing)
    except TypeError as error:
        raise PluginError(f"{shown(name)} {error}") from None
    # Our tests call the core's parts, and reading their forty signatures would slow every start.
    if plugin is not CORE:
        _check_signature(shown(name), thing, _arguments_of(protocol))
        if declared.on_columns and (arguments := COLUMN_ARGUMENTS.get(protocol)):
            _check_signature(f"{shown(name)}.on_columns", declared.on_columns, arguments)
    return Registration(name, thing, plugin, declared)


@cache
def _arguments_of(protocol: type) -> tuple[str, ...]:
    return tuple(inspect.signature(protocol.__call__).parameters)[1:]


def _check_signature(label: str, function: Callable[..., Any], expected: tuple[str, ...]) -> None:
    try:
        # A decorator may supply arguments itself, so it is the wrapper's signature that counts.
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    except ValueError:
        # Some functions written in C do not say what they take.
        return
    if fault := _signature_fault(list(parameters), expected):
        raise PluginError(f"{label} {fault}; it must take ({', '.join(expected)})")


def _signature_fault(parameters: list[Parameter], expected: tuple[str, ...]) -> str | None:
    """Arguments are passed by position, so their names only show which one is wrong."""
    by_position = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD
    names = [own.name for own in parameters if own.kind in by_position]
    given = names[: len(expected)]
    for own in parameters:
        optional = own.default is not own.empty or own.kind in (own.VAR_POSITIONAL, own.VAR_KEYWORD)
        if not optional and own.name not in given:
            # If an expected argument is the one left over, an unexpected one has taken its place.
            unexpected = (name for name in given if name not in expected and own.name in expected)
            return f'has an argument "{next(unexpected, own.name)}" that it is never given'
    if len(given) < len(expected) and all(own.kind is not own.VAR_POSITIONAL for own in parameters):
        return f'lacks the argument "{[name for name in expected if name not in given][-1]}"'
    if set(given) == set(expected):
        for name, wanted in zip(given, expected, strict=True):
            if name != wanted:
                return f'takes the argument "{name}" in the wrong place'
    return None


class Registry:
    """The loaded plugins, and what each of them adds."""

    def __init__(self) -> None:
        self.plugins: list[Plugin] = []
        self.failures: list[tuple[Plugin, str]] = []
        self._managers: dict[Plugin, pluggy.PluginManager] = {}
        self._tables: dict[str, dict[str, Registration]] = {}
        self._clashes: dict[tuple[str, str], str] = {}
        self._refused: dict[tuple[str, str], str] = {}
        self._reported = 0

    def add(self, plugin: Plugin, load: Callable[[], object]) -> None:
        """Load a plugin and check its hooks. If it fails, nothing of it stays."""
        # A manager for each plugin keeps one's half-done registration away from the others.
        manager = pluggy.PluginManager("pfschemes")
        manager.add_hookspecs(hookspecs)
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
            refusal = self._refused.get((kind, name))
            raise DefinitionError(refusal or f"unknown {shown(name)}{suggestion(name, table)}")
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
            try:
                found.append(checked(kind, name, thing, plugin))
            except PluginError as error:
                self.failures.append((plugin, f"{_PREFIX}{kind}: {error}"))
                self._refused[kind, name] = f"plugin {shown(plugin.name)}: {error}"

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
        # A built-in part keeps its name, or one plugin could disable every scheme. A clash of
        # scheme ids disables only that id, so there neither keeps it.
        if not old.plugin.first_party or kind == "schemes":
            self._clashes[kind, new.name] = clash


@dataclass
class Overrides:
    """What the running command's options add to the environment's settings."""

    no_plugins: bool = False
    scheme_folders: tuple[str, ...] = ()

    def clear(self) -> None:
        self.no_plugins, self.scheme_folders = False, ()


overrides = Overrides()
CORE = Plugin("core", "pfschemes.builtin", "pfschemes", first_party=True)


def built_in(part: object) -> Registration:
    """A part that the core made from a scheme file's keys."""
    return Registration(type(part).__name__, part, CORE, Declared.by(part))


def default_registry() -> Registry:
    """The installed plugins; only our own while `PFSCHEMES_NO_PLUGINS` is set."""
    return installed_registry(outside_plugins_allowed())


def outside_plugins_allowed() -> bool:
    return not overrides.no_plugins and os.environ.get(NO_PLUGINS, "") in ("", "0")


@cache
def installed_registry(outside_plugins: bool) -> Registry:
    ours = [(plugin, point) for plugin, point in _installed() if plugin.first_party]
    theirs = [(plugin, point) for plugin, point in _installed() if not plugin.first_party]
    if not outside_plugins and not theirs:
        return installed_registry(True)
    registry = Registry()
    registry.add(CORE, lambda: importlib.import_module(CORE.module))
    for plugin, point in ours + theirs if outside_plugins else ours:
        registry.add(plugin, point.load)
    return registry


@cache
def _installed() -> list[tuple[Plugin, EntryPoint]]:
    # Reading a distribution's name parses its whole description, so do it once.
    name_of = cache(lambda distribution: distribution.name if distribution else "")
    found = []
    for point in entry_points(group="pfschemes"):
        name = name_of(point.dist)
        found.append((Plugin(point.name, point.value, name, name == "pfschemes"), point))
    return sorted(found, key=lambda pair: (pair[0].name, pair[0].distribution))


def _check_hook_names(manager: pluggy.PluginManager) -> None:
    known: Iterable[str] = [_PREFIX + kind for kind in KINDS]
    for name, caller in inspect.getmembers(manager.hook):
        unknown = isinstance(caller, pluggy.HookCaller) and not caller.has_spec()
        if unknown and not all(hook.optionalhook for hook in caller.get_hookimpls()):
            raise PluginError(f"unknown hook {shown(name)}{suggestion(name, known)}")


def _summary(error: BaseException) -> str:
    text = " ".join(str(error).split())
    return text if isinstance(error, PfschemesError) else f"{type(error).__name__}: {text}"
