"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from pfschemes.errors import shown
from pfschemes.histories.history import ReadOptions


def read_pairs(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    """A repeated `name=value` option as a dict."""
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise click.BadParameter(f"expected name=value, got {shown(pair)}")
        if values.setdefault(name.strip(), value) != value:
            raise click.BadParameter(f"{name} is given twice")
    return values


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
params_option = click.option(
    "-p",
    "--param",
    "params",
    multiple=True,
    metavar="NAME=VALUE",
    callback=read_pairs,
    help="A parameter of the scheme or of the bet. May be repeated.",
)


_OPTIONS = [
    click.option("--seeds", multiple=True, metavar="FILE", help="Revealed seeds. May be repeated."),
    click.option("--scheme", metavar="SCHEME", help="The scheme, for rows that name none."),
    click.option("--server-seed", help="The revealed seed, for rows that lack one."),
    click.option("--client-seed", help="The client seed, for rows that lack one."),
    click.option("--commitment", help="The hash shown before betting, for rows that lack one."),
    params_option,
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADER",
        callback=read_pairs,
        help="The column that holds a field. May be repeated.",
    ),
    click.option(
        "--decimal-mark", type=click.Choice([".", ","]), help="For a file that leaves it in doubt."
    ),
]


def history_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for reading histories. The command gets a `ReadOptions` as `given`."""

    @wraps(command)
    def with_given(**options: Any) -> Any:
        values = {field.name: options.pop(field.name) for field in fields(ReadOptions)}
        return command(given=ReadOptions(**values), **options)

    for option in reversed(_OPTIONS):
        option(with_given)
    return with_given
