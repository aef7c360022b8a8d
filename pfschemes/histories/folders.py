"""Which files of a folder are read."""

import os
from pathlib import Path

from pfschemes.errors import InputError

# Archives cannot be read, but may well hold bets, and so must not pass unnoticed.
_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods"),
    *(".db", ".sqlite", ".zip", ".gz", ".bz2", ".xz", ".7z", ".rar"),
}
# Hidden files, and the lock files of open spreadsheets.
_NOT_THE_USERS = (".", "~$")


def may_hold_bets(path: Path) -> bool:
    """True for a kind of file that leaves a history incomplete if it cannot be read."""
    return path.suffix.lower() in _SUFFIXES


def folder_contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files in and under a folder; and the hidden or linked folders, which are not entered."""
    files, passed_over = [], []
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        for name in sorted(folders):
            if name.startswith(".") or Path(parent, name).is_symlink():
                folders.remove(name)
                passed_over.append(Path(parent, name))
        files += [Path(parent, name) for name in names if not name.startswith(_NOT_THE_USERS)]
    return sorted(filter(Path.is_file, files)), passed_over


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}")
