"""Spreadsheets: each sheet that has a header of known fields is a table."""

import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from pfschemes.columns import Coded
from pfschemes.errors import InputError
from pfschemes.histories.blocks import BLOCK_ROWS, HEADER_WITHIN, Block, header_score, table_block
from pfschemes.histories.fields import match_columns
from pfschemes.histories.source import MAX_WHOLE_BYTES, Source

_RETYPED = "the spreadsheet holds a seed as a number, which drops leading zeros and late digits"


def workbook_blocks(source: Source, chosen: Mapping[str, str]) -> Iterator[Block]:
    for sheet in _sheets(source):
        scores = [header_score(list(map(_text, row)), chosen) for row in sheet[:HEADER_WITHIN]]
        top = scores.index(max(scores)) if scores else 0
        headers = list(map(_text, sheet[top])) if scores else []
        places = match_columns(headers, chosen)
        # A sheet of notes may well say "date" or "site".
        if not places.keys() & {"server_seed", "commitment", "nonce", "outcome"}:
            continue
        seeds = [places[name] for name in ("server_seed", "client_seed") if name in places]
        for start in range(top + 1, len(sheet), BLOCK_ROWS):
            rows = sheet[start : start + BLOCK_ROWS]
            retyped = (any(isinstance(row[place], int | float) for place in seeds) for row in rows)
            yield table_block(
                headers,
                places,
                [[cell if type(cell) is str else _text(cell) for cell in row] for row in rows],
                list(range(start + 1, start + 1 + len(rows))),
                doubts=Coded.of(_RETYPED if is_number else "" for is_number in retyped),
                share_read=(start + len(rows)) / len(sheet),
            )


def _sheets(source: Source) -> Iterator[list[list[Any]]]:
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
            yield workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{source.name}: not a spreadsheet that can be read: {error}") from None


def _text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    if cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    # A longer whole number has lost digits, and is written so that it shows.
    return f"{cell:.14E}" if cell.is_integer() else repr(cell)
