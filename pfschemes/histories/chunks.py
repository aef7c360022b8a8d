"""Reads a file of lines a few megabytes at a time, so that its size does not set the memory."""

from collections.abc import Iterator
from typing import IO

from pfschemes.errors import InputError
from pfschemes.sources import Source

MAX_LINE = 2**20
_CHUNK = 2**23


def line_chunks(file: IO[str], source: Source) -> Iterator[tuple[str, float]]:
    """Runs of whole lines, each with about how much of the file has then been read."""
    read = 0
    while text := file.read(_CHUNK):
        rest = file.readline(MAX_LINE)
        if len(rest) == MAX_LINE:
            raise line_too_long(source)
        read += len(text) + len(rest)
        yield text + rest, read / source.size


def line_too_long(source: Source) -> InputError:
    return InputError(f"{source.name}: a line is longer than the limit of {MAX_LINE:,} characters")
