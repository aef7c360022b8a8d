"""The options with which `verify` and `identify` read histories."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from pfschemes.cli.options import params_option, read_pairs
from pfschemes.histories.given import Given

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
    """Add the options to a command, which gets them all as `given`."""

    @wraps(command)
    def with_given(**options: Any) -> Any:
        given = Given(**{field.name: options.pop(field.name) for field in fields(Given)})
        return command(given=given, **options)

    for option in reversed(_OPTIONS):
        option(with_given)
    return with_given
