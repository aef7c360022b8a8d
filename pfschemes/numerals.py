"""Numbers and lists as people write them."""

import re
from decimal import Decimal

MAX_DIGITS = 400
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,' \xa0\u202f\u2019]\d{3})+(\.\d*)?", re.ASCII),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.' \xa0\u202f\u2019]\d{3})+(,\d*)?", re.ASCII),
}
_UNITS = " \t\r\n\xa0\u202f\u200bxX\u00d7%$\u20ac\u00a3\u00a5\u20bf"
_LIST_PUNCTUATION = re.compile(r"""[\s,;|\[\](){}"']+""")


def read_number(text: str, point: str = ".") -> Decimal | None:
    """The exact value of `1.30x`, `$5`, `1,234.5` or `1e-8`; None if it is not a number.

    `point` is the decimal mark. The other mark is taken only where it parts thousands.
    """
    text = text.strip(_UNITS).replace("\u2212", "-")
    if len(text) > MAX_DIGITS:
        return None
    if point == "." and _NUMBER.fullmatch(text):
        return Decimal(text)
    if _GROUPED[point].fullmatch(text):
        text = re.sub(rf"[^-+\d{point}]", "", text)
    elif point == "." or "." in text:
        return None
    text = text.replace(",", ".")
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def read_whole_number(text: str, point: str = ".") -> int | None:
    """`7`, or `7.0` as a spreadsheet writes it."""
    number = read_number(text, point)
    return int(number) if number is not None and number == number.to_integral_value() else None


def read_list(text: str) -> list[str]:
    """The items of `[1, 2]`, `1;2` or `1 2`, nested or not."""
    return [item for item in _LIST_PUNCTUATION.split(text) if item]
