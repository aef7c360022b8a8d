"""The callback through which a long job reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

# Called with what is being done, the amount done, and the total where it is known.
Progress: TypeAlias = Callable[[str, int, int | None], None]


def no_progress(task: str, done: int, total: int | None) -> None:
    """The default: report nothing."""
