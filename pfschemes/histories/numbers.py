"""Reads whole columns of numbers exactly."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.text import read_number
from pfschemes.formula import ratios
from pfschemes.formula.run import Run
from pfschemes.formula.values import Ratio

ABSENT, UNREADABLE = -1, -2
_MOST_DIGITS = 18
_DIGITS_IN_A_DOUBLE = 15
_MOST_PLACES = 60
_POWERS = 10 ** np.arange(_MOST_DIGITS + 1)
_TIMES = re.compile(r"\d\s*[xX\u00d7]$|^[xX\u00d7]\s*\d")
_BRACKETED = re.compile(r"^\((.*)\)$")
# As a spreadsheet writes a number that is too wide for its cell.
_FEW_DIGITS = re.compile(r"\d[.,]\d+[eE][-+]?\d")
_CURRENCY_CODE = re.compile(r"^\s*[A-Za-z]{3,5}\s+|\s*[A-Za-z]{3,5}\s*$")


class Digits(NamedTuple):
    """Each cell as `units / 10**places`, where `plain` says that it is only digits and a mark."""

    units: Array
    places: Array
    plain: Array
    empty: Array


def read_digits(cells: Array, mark: str | None = ".") -> Digits:
    rows = len(cells)
    letters = np.ascontiguousarray(cells.view(np.uint8).reshape(rows, -1).T)
    digits = letters - np.uint8(ord("0"))
    is_digit, is_mark = digits < 10, letters == ord(mark or ".")
    count = is_digit.sum(axis=0, dtype=np.uint8)
    marks = is_mark.sum(axis=0, dtype=np.uint8)
    length = (letters != 0).sum(axis=0, dtype=np.uint8)
    plain = (count + marks == length) & (marks <= 1) & (count > 0) & (count <= _MOST_DIGITS)
    digits *= is_digit
    factors = is_digit * np.uint8(9) + np.uint8(1)
    units, places, past_mark = (
        np.zeros(rows, np.int64),
        np.zeros(rows, np.int8),
        np.zeros(rows, bool),
    )
    for place in range(min(len(letters), _MOST_DIGITS + 1)):
        units *= factors[place]
        units += digits[place]
        places += past_mark & is_digit[place]
        past_mark |= is_mark[place]
    return Digits(units, places, plain, length == 0)


def _others(cells: Array, rows: Array) -> list[tuple[int, str]]:
    texts = (cell.decode(errors="replace").strip() for cell in cells[rows].tolist())
    return list(zip(rows.tolist(), texts, strict=True))


def read_counts(cells: Array, mark: str | None) -> Array:
    """Nonces or game numbers: whole and not negative, else `ABSENT` or `UNREADABLE`."""
    units, places, plain, empty = read_digits(cells)
    simple = plain & (places == 0)
    counts: Array = np.where(simple, units, ABSENT)
    for row, text in _others(cells, np.flatnonzero(~simple & ~empty)):
        # A count has no fraction, so a comma in it can only part thousands.
        number = read_number(text.removeprefix("#"), mark or ".")
        whole = number is not None and 0 <= number < 10**_MOST_DIGITS and number == int(number)
        counts[row] = int(number or 0) if whole else UNREADABLE if text else ABSENT
    return counts


@dataclass(frozen=True)
class Amounts:
    """Money, held exactly: a double stands for its shortest decimal, and `long` has the rest.

    `places` is how many decimal places were written, or `ABSENT` or `UNREADABLE`.
    """

    values: Array
    places: Array
    # True where an exponent was written, so that the places are the cell's and not its column's.
    scientific: Array
    long: dict[int, Decimal] = field(default_factory=dict)

    @property
    def stated(self) -> Array:
        """True for each row that has an amount, even one that cannot be read."""
        stated: Array = self.places != ABSENT
        return stated

    def exact(self, row: int) -> Decimal:
        return self.long.get(row) or Decimal(repr(float(self.values[row])))

    def ratios(self, rows: Array) -> Ratio:
        if self.long:
            return ratios.of_all([self.exact(row) for row in rows.tolist()])
        return ratios.of(Run(len(rows)), self.values[rows])

    def take(self, rows: Array) -> "Amounts":
        kept = np.flatnonzero(np.isin(rows, list(self.long))).tolist()
        return Amounts(
            self.values[rows],
            self.places[rows],
            self.scientific[rows],
            {row: self.long[rows[row]] for row in kept},
        )


def read_amounts(
    cells: Array, mark: str | None, *, signed: bool = False, is_multiplier: bool = False
) -> Amounts:
    """Only a profit is `signed`, and only a multiplier may be written with an x."""
    negative = np.strings.startswith(cells, b"-") if signed else False
    if np.any(negative):
        cells = np.where(negative, np.strings.lstrip(cells, b"-"), cells)
    units, places, plain, empty = read_digits(cells, mark)
    simple = plain & (units < 10**_DIGITS_IN_A_DOUBLE)
    values = np.where(simple, units / _POWERS[places * simple], np.nan)
    amounts = Amounts(values, np.where(simple, places, np.int8(ABSENT)), np.zeros(len(cells), bool))
    for row, text in _others(cells, np.flatnonzero(~simple & ~empty)):
        bare = _CURRENCY_CODE.sub("", text)
        # Accountants put a loss in brackets.
        number = read_number(_BRACKETED.sub(r"-\1", bare) if signed else bare, mark)
        misplaced = not is_multiplier and _TIMES.search(text)
        if (
            number is None
            or misplaced
            or abs(number) >= 10**_MOST_PLACES
            or (number < 0 and not signed)
        ):
            amounts.places[row] = UNREADABLE if text else ABSENT
            continue
        amounts.scientific[row] = bool(number and _FEW_DIGITS.search(bare))
        number = without_noise(number)
        values[row] = float(number)
        if Decimal(repr(float(number))) != number:
            amounts.long[row] = number
        amounts.places[row] = min(max(-int(number.as_tuple().exponent), 0), _MOST_PLACES)
    if np.any(negative):
        values[negative] *= -1
        amounts.long.update(
            {row: -number for row, number in amounts.long.items() if values[row] < 0 < number}
        )
    return amounts


def units_of(cells: Array) -> Array:
    """What each amount has beside its number, such as `mbtc` or `$`."""
    units: Array = np.strings.strip(cells, b"0123456789.,+-()' ")
    if (units == b"").all():
        return units
    # What is left of an exponent is no unit.
    return np.strings.lower(np.where(np.strings.lower(units) == b"e", b"", units))


def without_noise(number: Decimal) -> Decimal:
    """0.3 for the 0.30000000000000004 that a program or a spreadsheet made of it."""
    short = Decimal(f"{float(number):.{_DIGITS_IN_A_DOUBLE}g}")
    is_noise = short not in (0, number) and len(short.as_tuple().digits) <= _DIGITS_IN_A_DOUBLE - 3
    return short if is_noise else number
