"""Writing to the terminal. Text from a file or a user stays text, whatever it holds."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from pfschemes.errors import InputError, shown

_QUIET_SECONDS = 1.0


def printable(text: object) -> str:
    """`text` on one line, with control characters spelt out so that none acts on the terminal."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def echo(line: object = "", *, err: bool = False, **style: Any) -> None:
    """Print one line. `style` is as for `click.style`."""
    text = printable(line)
    click.echo(click.style(text, **style) if style else text, err=err)


def warn(message: object) -> None:
    echo(f"warning: {message}", err=True)


def echo_json(value: Any, *, indent: int | None = None) -> None:
    click.echo(json.dumps(value, indent=indent, allow_nan=False))


def echo_table(
    rows: Iterable[Sequence[object]], *, indent: int = 0, right: Sequence[int] = ()
) -> None:
    """Print rows in aligned columns; those numbered in `right` are aligned to the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.rjust(width) if column in right else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        click.echo((" " * indent + "  ".join(padded)).rstrip())


def write_file(path: Path, text: str, *, inputs: Iterable[Path] = ()) -> None:
    """Save an output, unless that would overwrite one of the inputs."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{shown(path, 200)} is an input; choose another name for the output")
    path.write_text(text, encoding="utf-8", errors="backslashreplace")


class TerminalProgress:
    """Shows on standard error how far long work is, once it has taken a second."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._redraws = sys.stderr.isatty()
        self._drawn = False

    def __enter__(self) -> "TerminalProgress":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._drawn:
            click.echo("\r\x1b[K", err=True, nl=False)

    def __call__(self, task: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        # A log file gets a line now and then; a terminal gets one line that keeps changing.
        self._due = now + (0.2 if self._redraws else 5.0)
        amount = f"{done:,} of {total:,} ({done / total:.0%})" if total else f"{done:,}"
        line = printable(f"{task}: {amount}")
        self._drawn = self._redraws
        click.echo(f"\r\x1b[K{line}" if self._redraws else line, err=True, nl=not self._redraws)
