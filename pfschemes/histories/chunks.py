"""Reads a file of lines a few megabytes at a time, so that its size does not set the memory."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import IO

from pfschemes._util.parallel import prefetched
from pfschemes.errors import InputError
from pfschemes.histories.blocks import Block
from pfschemes.sources import Source

MAX_LINE = 2**20
_CHUNK = 2**23
# Arrow reads several times faster than Python's own parsers, but must first repay its import.
_WORTH_ARROW = 2**22


def worth_arrow(source: Source) -> bool:
    return source.size > _WORTH_ARROW and find_spec("pyarrow") is not None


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


def read_ahead(blocks: Iterator[Block], source: Source) -> Iterator[Block]:
    """Parse a large file's next block on another core while the caller works on this one."""
    return prefetched(blocks, 2) if source.size > _CHUNK else blocks
