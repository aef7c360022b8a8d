"""Writes files atomically, so that a run that fails halfway leaves the old file as it was."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pfschemes.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """The path of a draft to write, which takes the place of `path` once it is complete."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: an output must be an ordinary file")
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}-{threading.get_ident()}.part")
    try:
        try:
            draft.touch()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
