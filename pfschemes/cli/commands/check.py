"""`pfschemes check`."""

from collections import defaultdict
from typing import TYPE_CHECKING

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json
from pfschemes.schemes.catalogue import default_catalogue

if TYPE_CHECKING:
    from pfschemes.lint.problems import SchemeCheck

_COLOURS = {"error": "red", "warning": "yellow", "skipped": "yellow"}
# Beyond this many schemes, the catalogue's own warnings take one line for each kind.
_MOST_IN_FULL = 10
_NAMES_IN_A_LINE = 3


@click.command("check")
@click.argument("targets", metavar="[PATH]...", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings and skipped vectors too.")
@click.option("-v", "--verbose", is_flag=True, help="Show every warning, however many schemes.")
@json_option
def command(targets: tuple[str, ...], strict: bool, verbose: bool, as_json: bool) -> int:
    """Lint schemes and run their vectors.

    Each PATH is a YAML file, a folder, a scheme id or a site. With none, the whole catalogue is
    checked. Exits with 1 if any scheme has an error.
    """
    from pfschemes.lint.checker import check_scheme, scheme_names

    catalogue = default_catalogue()
    names, validating = scheme_names(targets, catalogue), catalogue.validating()
    checks: list[SchemeCheck] = []
    with TerminalProgress() as progress:
        for name in names:
            checks.append(check_scheme(name, validating))
            progress("checking", len(checks), len(names))
    failed = sum(bool(check.problems) if strict else not check.ok for check in checks)
    if as_json:
        echo_json({"ok": not failed, "schemes": [check.as_dict() for check in checks]})
    else:
        in_full = verbose or strict or len(checks) <= _MOST_IN_FULL
        _show(checks, brief=set() if in_full else set(filter(catalogue.ships, names)))
        echo(_summary(checks, failed), fg="red" if failed else "green", bold=True)
    return 1 if failed else 0


def _show(checks: list["SchemeCheck"], brief: set[str]) -> None:
    folded: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    # Schemes that share a base share its problems.
    seen = set()
    for check in checks:
        for problem in check.problems:
            if problem.level != "error" and check.scheme in brief:
                folded[problem.level, problem.kind][check.scheme] = None
            elif problem not in seen:
                seen.add(problem)
                headline, *trace = problem.lines()
                echo(headline, fg=_COLOURS[problem.level])
                for line in trace:
                    echo(line)
    for (level, kind), schemes in folded.items():
        names = ", ".join(list(schemes)[:_NAMES_IN_A_LINE])
        more = len(schemes) - _NAMES_IN_A_LINE
        rest = f" and {more} more" if more > 0 else ""
        echo(f"{level}: {kind}: {names}{rest}", fg=_COLOURS[level])
    if folded:
        echo("To read these in full, name a scheme or add --verbose.")


def _summary(checks: list["SchemeCheck"], failed: int) -> str:
    passed = sum(check.passed for check in checks)
    vectors = sum(check.vectors for check in checks)
    subject = checks[0].scheme if len(checks) == 1 else f"{len(checks)} schemes"
    if failed and len(checks) > 1:
        subject = f"{failed} of {subject}"
    tally = f": {passed} of {vectors} vectors match" if vectors else ""
    return f"{subject} {'failed' if failed else 'passed'}{tally}"
