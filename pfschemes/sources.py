"""A file to read, on disk or in memory, and what a reader makes of it."""

import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

from pfschemes.errors import InputError

MAX_WHOLE_BYTES = 2**30
_HEAD_BYTES = 65_536
_GAP = re.compile(r"[\s,]*")

# Numbers stay text, so that a seed of digits keeps them all and 1.10 keeps its zero.
JSON_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


class Record(NamedTuple):
    """One bet: its fields by their usual names, and the line on which it starts.

    `problem` says why it cannot be checked, if the reader knows. Such a bet is still counted.
    `doubt` says why a mismatch in it would prove nothing.
    """

    fields: Mapping[str, Any]
    line: int
    problem: str | None = None
    doubt: str | None = None


@dataclass(frozen=True)
class Records:
    """What a reader found. With a `doubt` about the file, a mismatch is inconclusive."""

    bets: Iterable[Record]
    seeds: Iterable[str] = ()
    doubt: str | None = None


class Source:
    """The file at the path `name`, or `data` under that name."""

    def __init__(self, name: str | Path, data: bytes | None = None) -> None:
        self.name = str(name)
        self.path = Path(name) if data is None else None
        self._data = data

    def __repr__(self) -> str:
        return f"<Source {self.name}>"

    def open(self) -> io.BytesIO | io.BufferedReader:
        if self.path is None:
            return io.BytesIO(self._data or b"")
        try:
            return self.path.open("rb")
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from None

    def open_text(self) -> IO[str]:
        """The text, with its line ends as they are.

        A byte that is not UTF-8 or UTF-16 becomes U+FFFD. Guessing at a code page could change a
        seed, and so accuse a site.
        """
        encoding = json.detect_encoding(self.head_bytes)
        return io.TextIOWrapper(self.open(), encoding, errors="replace", newline="")

    @cached_property
    def size(self) -> int:
        with self.open() as file:
            return file.seek(0, io.SEEK_END)

    @cached_property
    def head_bytes(self) -> bytes:
        """The first bytes, by which a reader can know a binary file."""
        with self.open() as file:
            return file.read(_HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The first 65,536 characters, by which a reader can know a text file."""
        with self.open_text() as file:
            return file.read(_HEAD_BYTES)

    def read(self) -> bytes:
        self.refuse_if_huge()
        with self.open() as file:
            return file.read()

    def text(self) -> str:
        self.refuse_if_huge()
        with self.open_text() as file:
            return file.read()

    def refuse_if_huge(self) -> None:
        if self.size > MAX_WHOLE_BYTES:
            raise InputError(
                f"{self.name}: larger than the limit of 1 GiB for a file that is read whole; "
                "CSV and JSON Lines have no such limit"
            )

    def sha256(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def json(self) -> Any:
        """The whole file as JSON, with numbers as their text; None if it is not JSON."""
        text = self.text()
        try:
            return JSON_DECODER.decode(text)
        except (ValueError, RecursionError):
            return None

    def json_items(self, key: str | None = None) -> Iterator[tuple[int, Any]]:
        """The line and value of each item of a JSON list: the file's, or the one under `key`.

        Where the file is cut short or damaged, the last value is the `InputError` that says so.
        """
        text = self.text()
        at, counted, line = _skip(text, 0), 0, 1
        try:
            at = _skip(text, (at if key is None else _value_start(text, at, key)) + 1)
            while True:
                line, counted = line + text.count("\n", counted, at), at
                if text.startswith("]", at):
                    break
                value, end = JSON_DECODER.raw_decode(text, at)
                yield line, value
                at = _skip(text, end)
            if key is None and text[at + 1 :].strip():
                raise json.JSONDecodeError("more follows the end of the list", text, at + 1)
        except json.JSONDecodeError as error:
            fault = f"the JSON breaks off or is damaged ({error.msg}, line {error.lineno})"
            yield line, InputError(f"{fault}, so nothing from here on was read")
        except RecursionError:
            yield (
                line,
                InputError("the JSON is nested too deeply, so nothing from here on was read"),
            )


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    assert gap is not None
    return gap.end()


def _value_start(text: str, at: int, key: str) -> int:
    """Where the value of `key` starts, in the object that starts at `at`."""
    at += 1
    while True:
        name, at = JSON_DECODER.raw_decode(text, _skip(text, at))
        at = _skip(text, _skip(text, at) + 1)
        if name == key:
            return at
        _, at = JSON_DECODER.raw_decode(text, at)


class Reader(Protocol):
    """Knows one layout of file by its content, and gives None for any other."""

    def __call__(self, source: Source, /) -> Records | None: ...
