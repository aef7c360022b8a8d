"""Reads the times of bets, as seconds since 1970. They only ever put bets in order."""

import re
import warnings
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from pfschemes.columns import Array
from pfschemes.histories.decimals import read_digits

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ISO = re.compile(rb"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(
    r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\.?)?\s*(Z|UTC|GMT)?([-+]\d\d:?\d\d)?", re.I
)
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{1,2})([-/.])(\d{1,2})\2\d{2,4}(?!\d)")
_SPREADSHEET_EPOCH_DAYS = 25_569


class TimeReader:
    """Reads one file's times. `doubt` says why some were left unread, if any were."""

    def __init__(self) -> None:
        self.day_first: bool | None = None
        self.doubt: str | None = None

    def read(self, cells: Array) -> Array:
        """NaN stands for a time that is absent or cannot be read."""
        given = cells != b""
        sample = bytes(cells[np.argmax(given)])
        if _ISO.match(sample) and (seconds := _iso(cells)) is not None:
            return seconds
        units, places, plain, _ = read_digits(cells)
        if (plain == given).all():
            return np.where(given, _from_number(units / 10.0**places), np.nan)
        distinct, codes = np.unique(cells, return_inverse=True)
        texts = [cell.decode(errors="replace").strip() for cell in distinct.tolist()]
        self._learn_order(texts)
        return np.array([self._spelt_out(text) for text in texts])[codes]

    def _learn_order(self, texts: list[str]) -> None:
        for date in filter(None, map(_NUMERIC_DATE.search, texts)):
            if self.day_first is None and (
                int(date[1]) > 12 or int(date[3]) > 12 or date[2] == "."
            ):
                self.day_first = int(date[3]) <= 12

    def _spelt_out(self, text: str) -> float:
        date = _NUMERIC_DATE.search(text)
        if date and self.day_first is None and date[1] != date[3]:
            self.doubt = f"{date[0]} could have the day or the month first; write year-month-day"
            return np.nan
        # Dates repeat, and so do times of day, so each is parsed apart and remembered.
        clock = _CLOCK.search(text)
        day = text.replace(clock[0], " ").strip(" T,") if clock else text
        seconds = _parsed(day, bool(date and self.day_first)) + (
            _parsed(clock[0], False) if clock else 0
        )
        if text and np.isnan(seconds):
            self.doubt = f'"{text}" is not a time that can be read'
        return seconds


def _iso(cells: Array) -> Array | None:
    letters = cells.view(np.uint8)
    try:
        # NumPy applies a zone's offset, and warns that it keeps no zone.
        with warnings.catch_warnings(action="ignore"):
            moments = (letters * (letters != ord("Z"))).view(cells.dtype).astype("datetime64[ms]")
    except ValueError:
        return None
    seconds: Array = np.where(np.isnat(moments), np.nan, moments.view(np.int64) / 1000)
    return seconds


def _from_number(numbers: Array) -> Array:
    """Unix time in any unit, or a spreadsheet's count of days."""
    days = (numbers - _SPREADSHEET_EPOCH_DAYS) * 86_400
    tests = [numbers < 1e6, numbers < 1e11, numbers < 1e14, numbers < 1e17]
    units = [days, numbers, numbers / 1e3, numbers / 1e6]
    seconds: Array = np.select(tests, units, numbers / 1e9)
    return seconds


@lru_cache(maxsize=2**17)
def _parsed(text: str, day_first: bool) -> float:
    from dateutil import parser

    try:
        with warnings.catch_warnings(action="ignore"):
            return parser.parse(text, default=_EPOCH, dayfirst=day_first).timestamp()
    except (ValueError, OverflowError):
        return np.nan
