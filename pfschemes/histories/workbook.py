"""Spreadsheets: each sheet that has a header of known fields is a table."""

import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from pfschemes._util.columns import Coded
from pfschemes.doubts import Reason, doubt
from pfschemes.errors import InputError, shown
from pfschemes.histories.blocks import (
    BLOCK_ROWS,
    HEADER_WITHIN,
    Block,
    Content,
    has_hash,
    header_score,
    is_bet_row,
    record_blocks,
    table_block,
)
from pfschemes.histories.fields import match_columns
from pfschemes.sources import MAX_WHOLE_BYTES, Record, Source


def workbook_content(source: Source, chosen: Mapping[str, str]) -> Content:
    notes: list[str] = []
    return Content(_blocks(source, chosen, notes), notes=notes)


def _blocks(source: Source, chosen: Mapping[str, str], notes: list[str]) -> Iterator[Block]:
    for name, sheet in _sheets(source):
        head = [list(map(_text, row)) for row in sheet[:HEADER_WITHIN]]
        scores = [header_score(row, chosen) for row in head]
        top = scores.index(max(scores)) if scores else 0
        places = match_columns(head[top], chosen) if head else {}
        # A sheet of notes may well say "date" or "site".
        if places.keys() & {"server_seed", "commitment", "nonce", "outcome"}:
            above = [row for row in range(top) if is_bet_row(head[row], head[top], places)]
            yield from _table(name, sheet, [*above, *range(top + 1, len(sheet))], head[top], places)
        elif sum(map(has_hash, head)) > 1:
            problem = f"the sheet {shown(name)} has seeds or hashes, but no header of known fields"
            yield from record_blocks([Record({}, 1, f"{problem}; name them with --column")], {})
        elif any(map(any, head)):
            notes.append(f"the sheet {shown(name)} was passed over, as it has no header of bets.")


def _table(
    name: str,
    sheet: list[list[Any]],
    numbers: list[int],
    headers: list[str],
    places: Mapping[str, int],
) -> Iterator[Block]:
    seeds = [places[field] for field in ("server_seed", "client_seed") if field in places]
    for start in range(0, len(numbers), BLOCK_ROWS):
        part = numbers[start : start + BLOCK_ROWS]
        rows = [sheet[number] for number in part]
        retyped = (any(not isinstance(row[place], str) for place in seeds) for row in rows)
        yield table_block(
            headers,
            places,
            [[cell if type(cell) is str else _text(cell) for cell in row] for row in rows],
            [number + 1 for number in part],
            doubts=Coded.of(
                doubt(Reason.SEED_CELL_NOT_TEXT) if is_retyped else None for is_retyped in retyped
            ),
            sheet=name,
            share_read=(start + len(part)) / len(numbers),
        )


def _sheets(source: Source) -> Iterator[tuple[str, list[list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with source.open() as file:
            if zipfile.is_zipfile(file):
                unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
                if unpacked > 2 * MAX_WHOLE_BYTES:
                    raise InputError(f"{source.name}: unpacks to more than the limit of 2 GiB")
            file.seek(0)
            workbook = CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield name, sheet.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{source.name}: not a spreadsheet that can be read: {error}") from None


def _text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    if cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    # A longer whole number has lost digits, and is written so that it shows.
    return f"{cell:.14E}" if cell.is_integer() else repr(cell)
