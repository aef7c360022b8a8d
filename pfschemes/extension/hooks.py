"""The hooks that a plugin may implement. Each is handed `register(name, thing)`.

A hook is called when its kind of thing is first needed, so heavy imports belong inside it.
Hooks only ever gain arguments, which implementations may leave out.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import pluggy

hookimpl = pluggy.HookimplMarker("pfschemes")
_hookspec = pluggy.HookspecMarker("pfschemes")

Register: TypeAlias = Callable[[str, Any], None]


@_hookspec
def pfschemes_commitments(register: Register) -> None:
    """Commitment rules, `function(bet) -> str`, used as `commitment: {plugin: name}`."""


@_hookspec
def pfschemes_messages(register: Register) -> None:
    """Message builders, `function(bet, cursor) -> bytes`, used as `message: {plugin: name}`."""


@_hookspec
def pfschemes_digests(register: Register) -> None:
    """Digests, `function(key, message) -> bytes`, used as `algorithm: name`."""


@_hookspec
def pfschemes_mappings(register: Register) -> None:
    """Outcome mappings, `function(stream, bet) -> outcome`, used as `outcome: {plugin: name}`."""


@_hookspec
def pfschemes_functions(register: Register) -> None:
    """Formula functions, which take and give numbers or NumPy columns."""


@_hookspec
def pfschemes_filters(register: Register) -> None:
    """Template filters, `function(value) -> str | bytes`, used as `{value|name}`."""


@_hookspec
def pfschemes_scheme_folders(register: Register) -> None:
    """Folders of scheme files. A file's path within the folder is its id."""


@_hookspec
def pfschemes_schemes(register: Register) -> None:
    """Whole schemes by id: a dict with a scheme file's keys, whose parts may be functions."""


@_hookspec
def pfschemes_readers(register: Register) -> None:
    """History readers, `function(source) -> Records | None`, which know a layout by content."""


@_hookspec
def pfschemes_commands(register: Register) -> None:
    """Commands: a `click.Command`, or `"module:attribute"` to import it when it is used."""


@_hookspec
def pfschemes_batch_digests(register: Register) -> None:
    """Faster ways to compute many `hashlib` digests at once; see `BatchDigest`."""


@_hookspec
def pfschemes_search_spaces(register: Register) -> None:
    """More candidates for `identify` to try."""
