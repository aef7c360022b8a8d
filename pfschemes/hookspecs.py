"""The hooks that a plugin may implement. Each is handed `register(name, thing)`.

A hook is called when its kind of thing is first needed, so heavy imports belong inside it.
Hooks only ever gain arguments, which implementations may leave out.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import pluggy

from pfschemes.formula.syntax import Function
from pfschemes.parts import BatchDigest, Commitment, Digest, Filter, MessageBuilder, OutcomeMapping
from pfschemes.sources import Reader

if TYPE_CHECKING:
    import click

hookimpl = pluggy.HookimplMarker("pfschemes")
_hookspec = pluggy.HookspecMarker("pfschemes")

T = TypeVar("T")
Register: TypeAlias = Callable[[str, T], None]


@_hookspec
def pfschemes_commitments(register: Register[Commitment]) -> None:
    """Commitment rules, `function(bet) -> str`, used as `commitment: {plugin: name}`."""


@_hookspec
def pfschemes_messages(register: Register[MessageBuilder]) -> None:
    """Message builders, `function(bet, cursor) -> bytes`, used as `message: {plugin: name}`."""


@_hookspec
def pfschemes_digests(register: Register[Digest]) -> None:
    """Digests, `function(key, message) -> bytes`, used as `algorithm: name`."""


@_hookspec
def pfschemes_mappings(register: Register[OutcomeMapping]) -> None:
    """Outcome mappings, `function(stream, bet) -> outcome`, used as `outcome: {plugin: name}`."""


@_hookspec
def pfschemes_functions(register: Register[Callable[..., Any] | Function]) -> None:
    """Formula functions, which take and give numbers or NumPy columns."""


@_hookspec
def pfschemes_filters(register: Register[Filter]) -> None:
    """Template filters, `function(value) -> str | bytes`, used as `{value|name}`."""


@_hookspec
def pfschemes_scheme_folders(register: Register[Path | str]) -> None:
    """Folders of scheme files. A file's path within the folder is its id."""


@_hookspec
def pfschemes_schemes(register: Register[Mapping[str, Any]]) -> None:
    """Whole schemes by id: a dict with a scheme file's keys, whose parts may be functions."""


@_hookspec
def pfschemes_readers(register: Register[Reader]) -> None:
    """History readers, `function(source) -> Records | None`, which know a layout by content."""


@_hookspec
def pfschemes_commands(register: Register["click.Command | str"]) -> None:
    """Commands: a `click.Command`, or `"module:attribute"` to import it when it is used."""


@_hookspec
def pfschemes_batch_digests(register: Register[BatchDigest]) -> None:
    """Faster ways to compute many `hashlib` digests at once; see `BatchDigest`."""


@_hookspec
def pfschemes_search_spaces(register: Register[Mapping[str, Any]]) -> None:
    """More candidates for `identify` to try."""
