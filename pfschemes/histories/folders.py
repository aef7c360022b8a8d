"""Which files of a folder are read."""

import os
from pathlib import Path

from pfschemes.errors import InputError

# Archives cannot be read, but may well hold bets, and so must not pass unnoticed.
_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods"),
    *(".db", ".sqlite", ".zip", ".gz", ".bz2", ".xz", ".7z", ".rar"),
}
# What macOS and open spreadsheets leave beside a file.
_LITTER = ("._", ".DS_Store", ".~lock", "~$")


def may_hold_bets(path: Path) -> bool:
    """True for a kind of file that leaves a history incomplete if it cannot be read."""
    return path.suffix.lower() in _SUFFIXES


def folder_contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files in and under a folder; and what is hidden, or a linked folder, and so not read."""
    files: list[Path] = []
    passed_over: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        for name in sorted(folders):
            if name.startswith(".") or Path(parent, name).is_symlink():
                folders.remove(name)
                passed_over.append(Path(parent, name))
        for path in (Path(parent, it) for it in sorted(names) if not it.startswith(_LITTER)):
            # A link to nothing is kept, so that it is reported; a pipe would be waited on for ever.
            readable = not path.name.startswith(".") and (path.is_file() or not path.exists())
            (files if readable else passed_over).append(path)
    return sorted(files), passed_over


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}")
