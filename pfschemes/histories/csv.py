"""CSV and TSV. The header is the first row that names the most fields, under any separator."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from typing import IO, Any

from pfschemes._util.jobs import prefetched
from pfschemes.errors import InputError
from pfschemes.histories.blocks import (
    HEADER_WITHIN,
    Block,
    header_score,
    is_bet_row,
    line_chunks,
    table_block,
)
from pfschemes.histories.fields import match_columns
from pfschemes.sources import Source

# Arrow reads several times faster than Python's own parsers, but must first repay its import.
_WORTH_ARROW = 2**22


@dataclass(frozen=True)
class Dialect:
    headers: list[str]
    separator: str
    # A space follows each separator, and is no part of the cell.
    spaced: bool
    # The table was printed, with spaces on both sides of each separator.
    padded: bool
    line: int

    def reader(self, lines: Any) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced)


def find_dialect(source: Source, chosen: Mapping[str, str]) -> Dialect | None:
    best, best_score = None, 0
    lines = io.StringIO(source.head.replace("\0", ""), newline="").readlines()[:HEADER_WITHIN]
    for number, line in enumerate(lines, 1):
        for separator in ",;\t|":
            spaced = 0 < line.count(separator) == line.count(f"{separator} ")
            headers = next(csv.reader([line], delimiter=separator, skipinitialspace=spaced), [])
            padded = all(header[-1:] in ("", " ") for header in headers[:-1]) and len(headers) > 2
            if (score := header_score(headers, chosen)) > best_score:
                best, best_score = Dialect(headers, separator, spaced, padded, number), score
        if best_score > 3:
            break
    return best


def csv_blocks(source: Source, dialect: Dialect, chosen: Mapping[str, str]) -> Iterator[Block]:
    blocks = _blocks(source, dialect, chosen)
    # Arrow parses a large file's next block on another core while the caller works on this one.
    return prefetched(blocks, 2) if _worth_arrow(source) else blocks


def _worth_arrow(source: Source) -> bool:
    return source.size > _WORTH_ARROW and find_spec("pyarrow") is not None


def _blocks(source: Source, dialect: Dialect, chosen: Mapping[str, str]) -> Iterator[Block]:
    places = match_columns(dialect.headers, chosen)
    mark = "," if dialect.separator == ";" else None
    with source.open_text() as file:
        lines_above = [file.readline() for _ in range(dialect.line)][:-1]
        cells: list[list[str]] = [next(dialect.reader([line]), []) for line in lines_above]
        above = {
            n: row for n, row in enumerate(cells, 1) if is_bet_row(row, dialect.headers, places)
        }
        if above:
            yield table_block(dialect.headers, places, [*above.values()], [*above], mark=mark)
        line = dialect.line
        for text, share_read in line_chunks(file, source):
            more = {"mark": mark, "unfinished": text[-1] not in "\r\n", "share_read": share_read}
            block = None
            if _worth_arrow(source) and not (dialect.spaced or dialect.padded):
                from pfschemes.histories.arrow import regular_block

                block = regular_block(
                    text, dialect.headers, dialect.separator, places, line, **more
                )
            if block is None:
                rows, lines, length = _rows(text, file, dialect, line, source)
                block = table_block(dialect.headers, places, rows, lines, **more)
            else:
                length = len(block)
            line += length
            if len(block):
                yield block


def _rows(
    text: str, file: IO[str], dialect: Dialect, before: int, source: Source
) -> tuple[list[list[str]], list[int], int]:
    """The rows that start in `text`, their lines, and how many lines they take."""
    own = io.StringIO(text, newline="").readlines()
    # A quoted cell may run on past the end of this text.
    reader = dialect.reader(chain(own, iter(file.readline, "")))
    rows, lines = [], []
    while reader.line_num < len(own):
        line = before + reader.line_num + 1
        try:
            row = next(reader)
        except csv.Error as error:
            raise InputError(
                f"{source.name}:{line}: {error}; is a quotation mark left open?"
            ) from None
        runs_on = before + reader.line_num > line
        if runs_on and any(
            cell.count(dialect.separator) >= len(dialect.headers) - 1 > 1 for cell in row
        ):
            raise InputError(
                f"{source.name}:{line}: a quotation mark is left open, and hides other rows"
            )
        if row:
            rows.append([cell.strip(" ") for cell in row] if dialect.padded else row)
            lines.append(line)
    return rows, lines, reader.line_num
