"""Catalogues that have the core and some made-up plugins."""

import importlib
from types import SimpleNamespace

from pfschemes import Catalogue, hookimpl
from pfschemes.plugins import Plugin, Registry


def catalogue_with(**plugins):
    registry = Registry()
    core = Plugin("core", "pfschemes.builtin", "pfschemes", first_party=True)
    registry.add(core, lambda: importlib.import_module(core.module))
    for name, plugin in plugins.items():
        registry.add(Plugin(name, name, name), lambda plugin=plugin: plugin)
    return Catalogue(registry=registry)


def adding(kind, name, thing):
    return SimpleNamespace(
        **{f"pfschemes_{kind}": hookimpl(lambda register: register(name, thing))}
    )
