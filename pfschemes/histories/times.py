"""Reads the times of bets, as seconds since 1970. They only ever put bets in order."""

import re
import warnings
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.histories.numbers import read_digits

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# No bet was placed outside these years, so a date such as 0000-00-00 or 1970-01-01 means none.
_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2005, 2100))
_ISO_START = "1970-01-01T00:00:00"
_ISO_DIGITS = np.array([letter.isdigit() for letter in _ISO_START])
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
        """NaN stands for a time that is absent, unreadable or a database's null."""
        seconds = self._seconds(cells)
        return np.where((seconds > _EARLIEST) & (seconds < _LATEST), seconds, np.nan)

    def _seconds(self, cells: Array) -> Array:
        given = cells != b""
        if not given.all():
            seconds = np.full(len(cells), np.nan)
            if given.any():
                seconds[given] = self._seconds(cells[given])
            return seconds
        if (iso := _iso(cells)) is not None:
            return iso
        units, places, plain, _ = read_digits(cells)
        if plain.all():
            return _from_number(units / 10.0**places)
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
    """The times, if all start as 2026-03-01T02:16:44 does.

    NumPy's own cast from bytes is not used: it crashes the process on a long column with zones.
    """
    if cells.itemsize < len(_ISO_START):
        return None
    letters = cells.view(np.uint8).reshape(len(cells), -1)
    digits = np.ascontiguousarray(letters[:, : len(_ISO_START)].T) - np.uint8(ord("0"))
    if ((digits < 10) != _ISO_DIGITS[:, None]).any():
        return None
    century, year, month, day, hour, minute, second = (
        digits[at].astype(np.int64) * 10 + digits[at + 1] for at in (0, 2, 5, 8, 11, 14, 17)
    )
    months = (century * 100 + year - 1970) * 12 + month - 1
    first = int(months.min())
    starts = np.arange(first, months.max() + 1).astype("datetime64[M]").astype("datetime64[D]")
    days = starts.astype(np.int64)[months - first] + day - 1
    seconds: Array = ((days * 24 + hour) * 60 + minute) * 60 + second + _rest(letters)
    return None if np.isnan(seconds).any() else seconds


def _rest(letters: Array) -> Array:
    """The seconds that each row's fraction and zone add."""
    tails = np.pad(letters[:, len(_ISO_START) :], ((0, 0), (0, 1)))
    tails = tails.view(f"S{tails.shape[1]}")[:, 0]
    distinct, codes = np.unique(
        tails[:1] if (tails == tails[0]).all() else tails, return_inverse=True
    )
    try:
        moments = [datetime.fromisoformat(_ISO_START + tail.decode()) for tail in distinct.tolist()]
    except ValueError:
        return np.array([np.nan])
    return np.array(
        [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() for moment in moments]
    )[codes]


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
