"""What the user says about the files, beside what is in them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pfschemes.schemes.scheme import Scheme
from pfschemes.sources import Source

FileLike: TypeAlias = str | os.PathLike[str] | Source
# A file, a folder, "-" for standard input, or bet records as dicts.
HistoryLike: TypeAlias = FileLike | Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class ReadOptions:
    """Values for the rows that lack them, files of revealed seeds, and how to read columns."""

    scheme: str | Scheme | None = None
    server_seed: str | None = field(default=None, repr=False)
    client_seed: str | None = None
    commitment: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    seeds: Sequence[FileLike] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal_mark: str | None = None
