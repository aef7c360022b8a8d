"""What pfschemes brings itself, registered through the same hooks as any plugin's."""

from pfschemes.extension.hooks import Register, hookimpl

_COMMANDS = (
    *("list", "show", "roll", "verify", "chain", "identify", "analyze", "house"),
    *("check", "new", "schema", "plugins"),
)


@hookimpl
def pfschemes_digests(register: Register) -> None:
    from pfschemes.schemes.hashing import built_in_digests

    for name, digest in built_in_digests().items():
        register(name, digest)


@hookimpl
def pfschemes_functions(register: Register) -> None:
    from pfschemes.formula.functions import BUILT_IN

    for name, function in BUILT_IN.items():
        register(name, function)


@hookimpl
def pfschemes_filters(register: Register) -> None:
    from pfschemes.schemes.templates import BUILT_IN_FILTERS

    for name, function in BUILT_IN_FILTERS.items():
        register(name, function)


@hookimpl
def pfschemes_scheme_folders(register: Register) -> None:
    from pfschemes.schemes.validation import CATALOGUE

    register("catalogue", CATALOGUE)


@hookimpl
def pfschemes_commands(register: Register) -> None:
    for name in _COMMANDS:
        register(name, f"pfschemes.cli.commands.{name}:command")


@hookimpl
def pfschemes_search_spaces(register: Register) -> None:
    from pfschemes.search.space import built_in_space

    register("core", built_in_space())
