"""An audit on one screen."""

import shutil
import textwrap
from itertools import groupby
from typing import Any

from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.policy import FAILED
from pfschemes.audit.report import Counts, Report, Verdict
from pfschemes.cli.output import echo, echo_table, printable
from pfschemes.histories.history import History
from pfschemes.reports.audit_wording import HEADINGS, NOT_PROVED, headline, tallies
from pfschemes.schemes.spec import GRADES

_COLOURS = {Verdict.VERIFIED: "green", Verdict.FAILED: "red", Verdict.INCOMPLETE: "yellow"}
_EXAMPLES = 3
_GROUPS_OF_A_KIND = 3
_MOST_NOTES = 8
_MOST_GAMES = 12


def print_summary(report: Report) -> None:
    verdict = report.verdict.value.upper()
    _paragraph(f"{verdict}: {headline(report)}", fg=_COLOURS[report.verdict], bold=True)
    echo()
    if report.schemes:
        _print_schemes(report)
        echo()
    for label, text in tallies(report):
        _paragraph(text, first=f"  {label:<14}", rest=16)
    for level, groups in groupby(report.groups, key=lambda group: group.level):
        echo()
        echo(HEADINGS[level], bold=True)
        for _, alike in groupby(groups, key=lambda group: group.kind):
            _print_kind(report.history, list(alike))
    echo()
    for note in report.notes[:_MOST_NOTES]:
        _paragraph(note, first="Note: ", rest=2)
    if len(report.notes) > _MOST_NOTES:
        echo(f"And {len(report.notes) - _MOST_NOTES:,} more notes, which --json lists.")
    if report.verdict is Verdict.FAILED:
        _paragraph(
            "For evidence to show the site, with each calculation in full, add --report FILE.html."
        )
    else:
        _paragraph(
            f"A match does not prove {', '.join(NOT_PROVED[:2])}, or {NOT_PROVED[2]}.", dim=True
        )


def _print_schemes(report: Report) -> None:
    """A line for each game or, if that would fill the screen, for each site."""
    crowded = len(report.schemes) > _MOST_GAMES
    rows = [["site", "game", "evidence", "bets", "matched", "mismatched", "not checked"]]
    for _, alike in groupby(
        report.schemes, key=lambda result: result.scheme.site if crowded else result.scheme.id
    ):
        schemes, counts = zip(*((result.scheme, result.outcomes) for result in alike), strict=True)
        game = schemes[0].name if len(schemes) == 1 else f"{len(schemes)} games"
        grades = ", ".join(
            grade for grade in GRADES if any(scheme.evidence == grade for scheme in schemes)
        )
        total = Counts.total(counts)
        rows.append(
            [schemes[0].site, game, grades, *(f"{count:,}" for count in (sum(total), *total))]
        )
    echo_table(rows, indent=2, right=(3, 4, 5, 6))


def _print_kind(history: History, groups: list[FindingGroup]) -> None:
    for group in groups[:_GROUPS_OF_A_KIND]:
        label = f"{group.kind} ({group.scheme})" if group.scheme else group.kind
        _paragraph(
            f"{label}: {' '.join(filter(None, [group.diagnosis, group.summary]))}",
            first="  ",
            rest=4,
        )
        shown = _EXAMPLES if group.level == FAILED and not group.diagnosis else 1
        for finding in group.findings(history, shown):
            place = f"{finding.file}:{finding.line}"
            if finding.fact.rstrip(".") in group.summary or finding.kind == "seed-not-revealed":
                echo(f"    {'at' if len(group.rows) == finding.bets == 1 else 'first at'} {place}")
            else:
                nonce = f", nonce {finding.nonce}" * (
                    finding.nonce is not None and finding.kind != "nonce-gap"
                )
                _paragraph(f"{place}{nonce}: {finding.fact}", first="    ", rest=6)
        if len(group.rows) > shown:
            echo(f"    and {len(group.rows) - shown:,} more")
        if group.command:
            # On one line, so that it can be copied.
            echo(f"    To check it that way: {group.command}")
    if rest := groups[_GROUPS_OF_A_KIND:]:
        names = list(dict.fromkeys(group.scheme or "no scheme" for group in rest))
        schemes = ", ".join(names[:_EXAMPLES]) + " and others" * (len(names) > _EXAMPLES)
        count = sum(len(group.rows) for group in rest)
        _paragraph(
            f"{rest[0].kind}: {count:,} more, which --json and --report list ({schemes})",
            first="  ",
            rest=4,
        )


def _paragraph(text: str, first: str = "", rest: int = 0, **style: Any) -> None:
    # Only a terminal is wrapped for; a script may be looking for a phrase.
    width = shutil.get_terminal_size((10**6, 0)).columns
    wrapper = textwrap.TextWrapper(
        width - 1, first, " " * rest, break_long_words=False, break_on_hyphens=False
    )
    for line in wrapper.wrap(printable(text)):
        echo(line, **style)
