"""From files, folders and records to a `History`."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from pfschemes._util.jobs import Progress, no_progress
from pfschemes.errors import InputError
from pfschemes.histories.blocks import Block, record_blocks
from pfschemes.histories.builder import HistoryBuilder
from pfschemes.histories.fields import check_chosen, describes_seed
from pfschemes.histories.formats import looks_like_seeds, read_content, read_seeds
from pfschemes.histories.history import FileLike, History, HistoryLike, ReadOptions
from pfschemes.histories.scheme_names import Schemes, parameter_names
from pfschemes.schemes.catalogue import SUFFIXES, Catalogue, default_catalogue
from pfschemes.schemes.parameters import refuse_unknown
from pfschemes.sources import Record, Source

RECORDS = "<records>"


def read_history(
    histories: Sequence[HistoryLike],
    given: ReadOptions,
    *,
    catalogue: Catalogue | None = None,
    needs_scheme: bool = True,
    progress: Progress = no_progress,
) -> History:
    """Read every row. The given server seed and commitment are left for the caller to apply."""
    for name in ("server_seed", "client_seed", "commitment"):
        if getattr(given, name) == "":
            raise InputError(f"the {name.replace('_', ' ')} is empty")
    if given.decimal_mark not in (None, ".", ","):
        raise InputError('the decimal mark must be "." or ","')
    reading = _Reading(given, catalogue or default_catalogue(), needs_scheme, progress)
    for source in map(_as_source, given.seeds):
        reading.add_seeds(source)
    for history in histories:
        if not isinstance(history, str | os.PathLike | Source):
            reading.add_records([history] if isinstance(history, Mapping) else history)
        elif not isinstance(history, Source) and Path(history).is_dir():
            reading.add_folder(Path(history))
        else:
            reading.add_file(_as_source(history))
    return reading.done()


def _as_source(file: FileLike) -> Source:
    if isinstance(file, Source):
        return file
    if file == "-":
        return Source("<stdin>", sys.stdin.buffer.read())
    path = Path(file)
    # A pipe can be read only once.
    is_pipe = path.is_fifo() or path.is_char_device()
    return Source(os.fspath(file), path.read_bytes() if is_pipe else None)


class _Reading:
    def __init__(
        self, given: ReadOptions, catalogue: Catalogue, needs_scheme: bool, progress: Progress
    ) -> None:
        self.given, self.catalogue, self.progress = given, catalogue, progress
        self.builder = HistoryBuilder(given, Schemes(catalogue, given.scheme), needs_scheme)
        self.revealed: list[str] = []
        self._by_size: dict[int, list[Source]] = {}
        self.sources: dict[object, Source] = {}

    def add_seeds(self, source: Source) -> None:
        self.revealed += read_seeds(source)
        # A history may be given as a file of seeds too, and must then still be read for its bets.
        self.sources[source] = source

    def add_records(self, records: Iterable[Mapping[str, Any]]) -> None:
        numbered = (
            Record(record, line)
            if isinstance(record, Mapping)
            else Record({}, line, "expected a dict")
            for line, record in enumerate(records, 1)
        )
        self.builder.add_file(RECORDS, record_blocks(numbered, self.given.columns), self.progress)

    def add_folder(self, folder: Path) -> None:
        files, passed_over = folder_contents(folder)
        seed_files = {source.path.resolve() for source in self.sources.values() if source.path}
        for path in files:
            of_seeds = path.resolve() in seed_files
            if (of_seeds or not may_hold_bets(path)) and not self._has_outcomes(Source(path)):
                passed_over += [path] * (not of_seeds)
                continue
            try:
                self.add_file(Source(path))
            except InputError as error:
                # One bad file should not hide the results of the rest, nor pass unnoticed.
                unread = Record({}, 1, str(error).removeprefix(f"{path}: "))
                self.builder.add_file(str(path), record_blocks([unread], {}), no_progress)
        if passed_over:
            names = [str(path.relative_to(folder)) for path in passed_over]
            listed = ", ".join(names[:5]) + ", ..." * (len(names) > 5)
            self.builder.notes.append(f"{folder}: passed over: {listed}")

    def _has_outcomes(self, source: Source) -> bool:
        if source.name.lower().endswith(SUFFIXES):
            return False
        try:
            blocks = read_content(source, self.catalogue.registry, self.given.columns).blocks
            return any("outcome" in block.places for block in islice(blocks, 1))
        except InputError:
            return False

    def add_file(self, source: Source) -> None:
        identity = source.path.resolve() if source.path else source
        if self.sources.setdefault(identity, source) is not source:
            return
        if twin := self._equal_to(source):
            self.builder.notes.append(f"{source.name} is a copy of {twin.name}, and counts once.")
            return
        if looks_like_seeds(source):
            self.revealed += read_seeds(source)
            self.builder.notes.append(f"{source.name}: read as a list of revealed seeds.")
            return
        before = self.builder.rows, len(self.revealed)
        blocks, seeds, notes = read_content(source, self.catalogue.registry, self.given.columns)
        self.builder.add_file(source.name, self._of_bets(source, blocks), self.progress)
        if (self.builder.rows, len(self.revealed)) == before:
            raise InputError(f"{source.name}: there are no bets in it")
        self.revealed += seeds
        self.builder.notes += [f"{source.name}: {note}" for note in notes]

    def _equal_to(self, source: Source) -> Source | None:
        """A file of bets that was read before and has the same bytes."""
        same_size = self._by_size.setdefault(source.size, [])
        for other in same_size:
            if other.head_bytes == source.head_bytes and other.sha256() == source.sha256():
                return other
        same_size.append(source)
        return None

    def _of_bets(self, source: Source, blocks: Iterator[Block]) -> Iterator[Block]:
        """The blocks that hold bets. A table of seeds, as on another sheet, gives up its seeds."""
        for block in blocks:
            seeds = block.cells("server_seed")
            # Any other column might be an outcome under a name that we do not know.
            if seeds and all(map(describes_seed, block.headers)):
                self.revealed += map(str, seeds.coded().values)
                self.builder.notes.append(f"{source.name}: has a table of revealed seeds.")
                if block.from_records:
                    damaged = (
                        Record({}, block.lines[row], problem)
                        for row, problem in block.problems.items()
                    )
                    yield from record_blocks(damaged, {})
            else:
                yield block

    def done(self) -> History:
        builder = self.builder
        if not builder.rows:
            raise InputError("there are no bets to check")
        if builder.needs_scheme and builder.schemes.known:
            names = set[str]().union(*map(parameter_names, builder.schemes.known.values()))
            refuse_unknown(self.given.params, sorted({*names, "target", "condition"}))
            check_chosen(self.given.columns, builder.headers, names)
        sources = list({source.name: source for source in self.sources.values()}.values())
        notes = list(dict.fromkeys(builder.notes))
        return replace(builder.done(), revealed=self.revealed, sources=sources, notes=notes)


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
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(_LITTER)):
            # A link to nothing is kept, so that it is reported; a pipe would be waited on for ever.
            readable = not path.name.startswith(".") and (path.is_file() or not path.exists())
            (files if readable else passed_over).append(path)
    return sorted(files), passed_over


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}")
