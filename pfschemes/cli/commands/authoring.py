"""`pfschemes new`, `check` and `schema`: the commands for those who write schemes."""

import shlex
from collections import defaultdict
from pathlib import Path

import click

import pfschemes
from pfschemes.cli.options import json_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json
from pfschemes.schemes.catalogue import default_catalogue
from pfschemes.schemes.validation import json_schema

_COLOURS = {"error": "red", "warning": "yellow", "skipped": "yellow"}
# Beyond this many schemes, the catalogue's own warnings take one line for each kind.
_MOST_IN_FULL = 10
_NAMES_IN_A_LINE = 3
_PATH = click.Path(path_type=Path)


@click.group("new")
def new() -> None:
    """Start a scheme file or a plugin of your own."""


@new.command("scheme")
@click.argument("path", type=_PATH, default="my-casino.yaml")
@json_option
def start_scheme(path: Path, as_json: bool) -> None:
    """Write a commented scheme file to PATH, by default my-casino.yaml."""
    from pfschemes.scaffold.starters import new_scheme

    path = new_scheme(path)
    _announce([path], [f"pfschemes check {shlex.quote(str(path))}"], as_json)


@new.command("plugin")
@click.argument("folder", type=_PATH, default="pfschemes-my-casino")
@json_option
def start_plugin(folder: Path, as_json: bool) -> None:
    """Write an installable plugin to FOLDER, whose name gives the site's.

    It has an entry point, a scheme in YAML, a scheme with a Python part, and tests.
    """
    from pfschemes.scaffold.starters import new_plugin

    files = new_plugin(folder, default_catalogue())
    commands = [f"cd {shlex.quote(str(folder))}", 'pip install -e ".[test]"', "pytest"]
    _announce(files, commands, as_json)


def _announce(files: list[Path], commands: list[str], as_json: bool) -> None:
    if as_json:
        echo_json({"files": list(map(str, files))})
        return
    for path in files:
        echo(f"wrote {path}")
    echo("Next:")
    for line in commands:
        echo(f"  {line}")


@click.command("check")
@click.argument("targets", metavar="[PATH]...", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings and skipped vectors too.")
@click.option("-v", "--verbose", is_flag=True, help="Show every warning, however many schemes.")
@json_option
def check(targets: tuple[str, ...], strict: bool, verbose: bool, as_json: bool) -> int:
    """Lint schemes and run their vectors.

    Each PATH is a YAML file, a folder, a scheme id or a site. With none, the whole catalogue is
    checked. Exits with 1 if any scheme has an error.
    """
    from pfschemes.lint.checker import check_scheme, scheme_names

    catalogue = default_catalogue()
    names, validating = scheme_names(targets, catalogue), catalogue.validating()
    checks = []
    with TerminalProgress() as progress:
        for name in names:
            checks.append(check_scheme(name, validating))
            progress("checking", len(checks), len(names))
    failed = sum(bool(result.problems) if strict else not result.ok for result in checks)
    if as_json:
        echo_json({"ok": not failed, "schemes": [result.as_dict() for result in checks]})
    else:
        in_full = verbose or strict or len(checks) <= _MOST_IN_FULL
        _show(checks, brief=set() if in_full else set(filter(catalogue.ships, names)))
        echo(_summary(checks, failed), fg="red" if failed else "green", bold=True)
    return 1 if failed else 0


def _show(checks: list["pfschemes.SchemeCheck"], brief: set[str]) -> None:
    folded: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    # Schemes that share a base share its problems.
    seen = set()
    for result in checks:
        for problem in result.problems:
            if problem.level != "error" and result.scheme in brief:
                folded[problem.level, problem.kind][result.scheme] = None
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


def _summary(checks: list["pfschemes.SchemeCheck"], failed: int) -> str:
    passed = sum(result.passed for result in checks)
    vectors = sum(result.vectors for result in checks)
    subject = checks[0].scheme if len(checks) == 1 else f"{len(checks)} schemes"
    if failed and len(checks) > 1:
        subject = f"{failed} of {subject}"
    tally = f": {passed} of {vectors} vectors match" if vectors else ""
    return f"{subject} {'failed' if failed else 'passed'}{tally}"


@click.command("schema")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def schema() -> None:
    """Print the JSON Schema of scheme files.

    Save it as schema.json, and start a file with this line to get completion in an editor:

    \b
      # yaml-language-server: $schema=schema.json
    """
    echo_json(json_schema(), indent=2)
