"""`pfschemes analyze`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pfschemes._util.text import read_number
from pfschemes.cli.options import json_option, params_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json, echo_table, write_file
from pfschemes.errors import InputError, shown

if TYPE_CHECKING:
    from pfschemes.analysis.results import Analysis

_WIDTH, _BAR = 100, 40


def _read_rounds(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    rounds = read_number(text.replace("_", ""))
    if rounds is None or rounds != rounds.to_integral_value():
        raise click.BadParameter(f"expected a whole number, got {shown(text)}")
    return int(rounds)


@click.command("analyze")
@click.argument("name", metavar="SCHEME")
@params_option
@click.option(
    "--rounds",
    metavar="N",
    callback=_read_rounds,
    help="Simulate this many rounds, such as 1e6, even if counting has the answer.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The simulation's seed.")
@click.option(
    "--false-alarm-rate",
    type=float,
    metavar="P",
    help="How often the tests may call a fair scheme biased.  [default: 0.0001]",
)
@click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="OUT.html",
    help="Also write a page with charts.",
)
@json_option
def command(
    name: str,
    params: dict[str, str],
    rounds: int | None,
    seed: int,
    false_alarm_rate: float | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """Work out a scheme's odds, bias and return to player.

    SCHEME is a catalogue id or a YAML file. -p sets the game and the bet, as in -p target=2.
    Exits with 0 whatever it finds.
    """
    from pfschemes.analysis.analyzer import FALSE_ALARM_RATE, analyze

    if report and not report.parent.is_dir():
        raise InputError(f"there is no folder {shown(report.parent, 200)} for the report")
    rate = FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate
    with TerminalProgress() as progress:
        analysis = analyze(
            name, params, rounds=rounds, seed=seed, false_alarm_rate=rate, progress=progress
        )
    if report:
        from pfschemes.reports.analysis_html import analysis_html

        write_file(report, analysis_html(analysis), inputs=[Path(name)])
    if as_json:
        echo_json(analysis.as_dict())
    else:
        _summarise(analysis)


def _summarise(analysis: "Analysis") -> None:
    from pfschemes.reports import analysis_wording as words

    echo(f"{analysis.title} ({analysis.scheme})", bold=True)
    _paragraphs([words.describe(analysis.params), words.chosen_note(analysis)])
    for headline in words.headlines(analysis):
        colour = {"good": "green", "bad": "red", "warn": "yellow"}.get(headline.tone)
        _heading(headline.title, colour)
        _paragraphs([*headline.lines])
    if analysis.histogram:
        _heading(words.histogram_title(analysis))
        shares = words.shares(analysis)
        rows = (
            (bar.label, f"{100 * share:.4g}%", "#" * round(_BAR * share / (max(shares) or 1)))
            for bar, share in zip(analysis.histogram, shares, strict=True)
        )
        echo_table(rows, indent=2, right=(0, 1))
    if analysis.by_setting:
        _heading("Return by setting")
        figures = range(len(analysis.varied), len(analysis.varied) + 3)
        echo_table(
            words.without_empty_columns(words.return_rows(analysis)), indent=2, right=figures
        )
    if analysis.tests:
        _heading(words.simulation_title(analysis))
        echo_table(words.significance_rows(analysis), indent=2, right=(2, 3, 4, 5))
        _paragraphs([words.significance_note(analysis)])
    if analysis.notes:
        _heading("Method and limits")
        _paragraphs([f"- {note}" for note in analysis.notes])


def _heading(text: str, colour: str | None = None) -> None:
    echo()
    echo(text, bold=True, fg=colour)


def _paragraphs(texts: list[str | None]) -> None:
    for text in filter(None, texts):
        hanging = "    " if text.startswith("- ") else "  "
        for line in textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent=hanging):
            echo(line)
