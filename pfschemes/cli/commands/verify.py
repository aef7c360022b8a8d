"""`pfschemes verify`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from pfschemes.cli.options import history_options, json_option
from pfschemes.cli.output import TerminalProgress, echo, write_file
from pfschemes.errors import InputError
from pfschemes.histories.history import HistoryLike, ReadOptions


@click.command("verify")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--nonce", help="With no file: the nonce of the one bet to check.")
@click.option("--outcome", help="With no file: the result that the site gave.")
@click.option(
    "--max-steps",
    type=click.IntRange(0),
    metavar="N",
    help="The longest walk along a hash chain; 0 checks only the links between rows.",
)
@click.option(
    "--correct",
    "corrections",
    multiple=True,
    metavar="FIX",
    help="Read the records with a correction that a diagnosis suggested, such as nonce=+1.",
)
@click.option(
    "--only", type=click.Choice(["results"]), help="Check the results, and leave the money out."
)
@click.option(
    "--report",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an HTML report.",
)
@json_option
@history_options
def command(
    files: tuple[str, ...],
    given: ReadOptions,
    nonce: str | None,
    outcome: str | None,
    max_steps: int | None,
    corrections: tuple[str, ...],
    only: str | None,
    page: Path | None,
    as_json: bool,
) -> int:
    """Audit bet histories, or check one bet.

    Each FILE is CSV, TSV, JSON, JSON Lines, a spreadsheet or a site's own export; a folder of
    them; or - for standard input. Exits with 0 if verified, 1 if failed and 3 if incomplete.
    """
    from pfschemes.audit.verify import verify
    from pfschemes.cli.audit_summary import print_summary

    histories = _histories(files, given, nonce, outcome)
    with TerminalProgress() as progress:
        report = verify(
            *histories,
            **vars(given),
            corrections=corrections,
            max_steps=max_steps,
            only=only,
            progress=progress,
        )
    if page:
        from pfschemes.reports.audit_html import report_html

        write_file(
            page,
            report_html(report),
            inputs=[source.path for source in report.history.sources if source.path],
        )
    if as_json:
        sys.stdout.writelines(_json_pieces(report.fields()))
        sys.stdout.flush()
    else:
        print_summary(report)
    if page:
        echo(f"Wrote {page}", err=as_json)
    return report.exit_code


def _histories(
    files: tuple[str, ...], given: ReadOptions, nonce: str | None, outcome: str | None
) -> list[HistoryLike]:
    if files and (nonce, outcome) != (None, None):
        raise InputError("--nonce and --outcome describe one bet, so they cannot go with a file")
    if files:
        return list(files)
    if outcome is None and given.scheme is None and not sys.stdin.isatty():
        return ["-"]
    if (
        outcome is None
        or given.scheme is None
        or not (given.server_seed is not None or given.commitment)
    ):
        raise InputError(
            "give a file of bets, or for one bet --scheme, --server-seed and --outcome"
        )
    return [[{"nonce": nonce, "outcome": outcome, "client_seed": None}]]


def _json_pieces(fields: dict[str, Any]) -> Iterator[str]:
    """The report as JSON, a finding a line, without ever holding them all."""
    for number, (name, value) in enumerate(fields.items()):
        yield f"{',' if number else '{'}\n {json.dumps(name)}: "
        if not isinstance(value, Iterator | list):
            yield json.dumps(value)
            continue
        yield "["
        yield from (
            f"{',' * bool(place)}\n  {json.dumps(item)}" for place, item in enumerate(value)
        )
        yield "]"
    yield "\n}\n"
