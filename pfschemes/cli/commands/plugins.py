"""`pfschemes plugins`: what each plugin adds, and what of it fails."""

import pkgutil
import sys
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import echo, echo_json, echo_table
from pfschemes.errors import PfschemesError
from pfschemes.plugins import KINDS, NO_PLUGINS, Plugin, Registry, outside_plugins_allowed
from pfschemes.schemes.catalogue import Catalogue, default_catalogue, is_base, scheme_files

_MOST_NAMES = 12


@click.command("plugins")
@json_option
def command(as_json: bool) -> None:
    """List the plugins, what each adds and what failed.

    --no-plugins, or PFSCHEMES_NO_PLUGINS=1, turns off those that do not come with pfschemes.
    """
    catalogue = default_catalogue()
    entries = inventory(catalogue)
    # The listing has the failures, so they need no warning after it.
    catalogue.registry.unreported_failures()
    if as_json:
        echo_json(entries)
        return
    for entry in entries:
        echo(f"{entry['name']} ({entry['distribution']} {entry['version']})", bold=True)
        adds = [(kind.replace("_", " "), _some(names)) for kind, names in entry["adds"].items()]
        failures = [("FAILED", failure) for failure in entry["failures"]]
        echo_table([("from", entry["location"] or entry["module"]), *adds, *failures], indent=2)
    if not outside_plugins_allowed():
        echo(f"Outside plugins are turned off, by --no-plugins or {NO_PLUGINS}.")


def _some(names: list[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    first = names[: _MOST_NAMES // 3]
    return f"{', '.join(first)} and {len(names) - len(first)} more (--json has them all)"


def inventory(catalogue: Catalogue) -> list[dict[str, Any]]:
    """An entry for each plugin, loaded or not. This calls every hook."""
    registry = catalogue.registry
    for kind in KINDS:
        registry.table(kind)
    plugins = dict.fromkeys([*registry.plugins, *(plugin for plugin, _ in registry.failures)])
    return [_entry(plugin, catalogue) for plugin in plugins]


def _entry(plugin: Plugin, catalogue: Catalogue) -> dict[str, Any]:
    registry = catalogue.registry
    adds = _additions(plugin, registry)
    failures = [failure for owner, failure in registry.failures if owner == plugin]
    if not plugin.first_party:
        failures += catalogue.load(adds.get("schemes", []))[1] + _broken_commands(plugin, registry)
    versions = (found.version for found in metadata.distributions(name=plugin.distribution))
    module = sys.modules.get(plugin.module.partition(":")[0])
    return {
        "name": plugin.name,
        "distribution": plugin.distribution,
        "version": next(versions, ""),
        "module": plugin.module,
        "location": getattr(module, "__file__", None),
        "first_party": plugin.first_party,
        "loaded": plugin in registry.plugins,
        "adds": adds,
        "failures": list(dict.fromkeys(failures)),
    }


def _additions(plugin: Plugin, registry: Registry) -> dict[str, list[str]]:
    """The names of what it registers, by kind. Its folders count as the schemes in them."""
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
