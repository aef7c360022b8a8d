"""Options that several commands share."""

import click

from pfschemes.errors import shown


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
