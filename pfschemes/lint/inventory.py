"""What each plugin adds, and what of it fails."""

import pkgutil
import sys
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from pfschemes.errors import PfschemesError
from pfschemes.plugins import KINDS, Plugin, Registry
from pfschemes.schemes.catalogue import Catalogue, is_base, scheme_files


@dataclass(frozen=True)
class PluginEntry:
    name: str
    distribution: str
    version: str
    module: str
    location: str | None
    first_party: bool
    loaded: bool
    # The names of what it registers, by kind. Its folders count as the schemes in them.
    adds: dict[str, list[str]]
    failures: list[str]


def inventory(catalogue: Catalogue) -> list[PluginEntry]:
    """An entry for each plugin, loaded or not. This calls every hook."""
    registry = catalogue.registry
    for kind in KINDS:
        registry.table(kind)
    plugins = dict.fromkeys([*registry.plugins, *(plugin for plugin, _ in registry.failures)])
    return [_entry(plugin, catalogue) for plugin in plugins]


def _entry(plugin: Plugin, catalogue: Catalogue) -> PluginEntry:
    registry = catalogue.registry
    adds = _additions(plugin, registry)
    failures = [failure for owner, failure in registry.failures if owner == plugin]
    if not plugin.first_party:
        failures += catalogue.load(adds.get("schemes", []))[1] + _broken_commands(plugin, registry)
    versions = (found.version for found in metadata.distributions(name=plugin.distribution))
    module = sys.modules.get(plugin.module.partition(":")[0])
    return PluginEntry(
        name=plugin.name,
        distribution=plugin.distribution,
        version=next(versions, ""),
        module=plugin.module,
        location=getattr(module, "__file__", None),
        first_party=plugin.first_party,
        loaded=plugin in registry.plugins,
        adds=adds,
        failures=list(dict.fromkeys(failures)),
    )


def _additions(plugin: Plugin, registry: Registry) -> dict[str, list[str]]:
    own = {
        kind: [found for found in registry.table(kind).values() if found.plugin == plugin]
        for kind in KINDS
    }
    folders = [Path(str(found.thing)) for found in own.pop("scheme_folders")]
    names = {kind: [found.name for found in registered] for kind, registered in own.items()}
    names["schemes"] += [
        name for folder in folders for name, _ in scheme_files(folder) if not is_base(name)
    ]
    return {kind: found for kind, found in names.items() if found}


def _broken_commands(plugin: Plugin, registry: Registry) -> list[str]:
    failures = []
    for found in registry.table("commands").values():
        if found.plugin == plugin and isinstance(found.thing, str):
            try:
                plugin.guard(partial(pkgutil.resolve_name, found.thing))
            except PfschemesError as error:
                failures.append(f"command {found.name}: {error}")
    return failures
