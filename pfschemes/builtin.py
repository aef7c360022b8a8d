"""What pfschemes brings itself, registered through the same hooks as any plugin's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pfschemes.hookspecs import Register, hookimpl
from pfschemes.parts import Digest, Filter

_COMMANDS = {
    "list": "catalogue:list_",
    "show": "catalogue:show",
    "roll": "roll:command",
    "verify": "verify:command",
    "chain": "chain:command",
    "identify": "identify:command",
    "analyze": "analyze:command",
    "house": "house:command",
    "check": "authoring:check",
    "new": "authoring:new",
    "schema": "authoring:schema",
    "plugins": "plugins:command",
}


@hookimpl
def pfschemes_digests(register: Register[Digest]) -> None:
    from pfschemes.schemes.digests import built_in_digests

    for name, digest in built_in_digests().items():
        register(name, digest)


@hookimpl
def pfschemes_functions(register: Register[Any]) -> None:
    from pfschemes.formula.functions import BUILT_IN

    for name, function in BUILT_IN.items():
        register(name, function)


@hookimpl
def pfschemes_filters(register: Register[Filter]) -> None:
    from pfschemes.schemes.templates import BUILT_IN_FILTERS

    for name, function in BUILT_IN_FILTERS.items():
        register(name, function)


@hookimpl
def pfschemes_scheme_folders(register: Register[Path | str]) -> None:
    from pfschemes.schemes.validation import CATALOGUE

    register("catalogue", CATALOGUE)


@hookimpl
def pfschemes_commands(register: Register[Any]) -> None:
    for name, place in _COMMANDS.items():
        register(name, f"pfschemes.cli.commands.{place}")


@hookimpl
def pfschemes_search_spaces(register: Register[Mapping[str, Any]]) -> None:
    from pfschemes.search.space import built_in_space

    register("core", built_in_space())
