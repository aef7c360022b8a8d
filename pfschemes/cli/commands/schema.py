"""`pfschemes schema`."""

import click

from pfschemes.cli.output import echo_json
from pfschemes.schemes.validation import json_schema


@click.command("schema")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def command() -> None:
    """Print the JSON Schema of scheme files.

    Save it as schema.json, and start a file with this line to get completion in an editor:

    \b
      # yaml-language-server: $schema=schema.json
    """
    echo_json(json_schema(), indent=2)
