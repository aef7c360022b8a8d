"""Numbers, lists, names and hex as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

MAX_DIGITS = 400
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
# Rules out most text, and lists such as "3 7 18", before the slower patterns are tried.
_DIGITS_AND_MARKS = re.compile(r"[-+]?\d*([.,' \xa0\u202f\u2019]\d{3})*([.,]\d*)?([eE][-+]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,' \xa0\u202f\u2019]\d{3})+(\.\d*)?", re.ASCII),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.' \xa0\u202f\u2019]\d{3})+(,\d*)?", re.ASCII),
}
# What a spreadsheet leaves of a long number.
ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
_QUOTES = "\"'`\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_UNITS = " \t\r\n\xa0\u202f\u200bxX\u00d7%$\u20ac\u00a3\u00a5\u20bf"
_LIST_PUNCTUATION = str.maketrans(dict.fromkeys(",;|[](){}\"'", " "))


def read_number(text: str, mark: str | None = ".") -> Decimal | None:
    """The exact value of `1.30x`, `$5`, `47,56`, `1,234.5` or `1e-8`; None if it has none.

    `mark` is the decimal mark, which settles `1,234` and `1.234`. If it is not known, a point is
    taken as one, and `1,234` has no value.
    """
    text = text.strip(_UNITS).replace("\u2212", "-")
    if len(text) > MAX_DIGITS:
        return None
    if mark != "," and _NUMBER.fullmatch(text):
        return Decimal(text)
    if not _DIGITS_AND_MARKS.fullmatch(text):
        return None
    by_point, by_comma = _read(text, "."), _read(text, ",")
    if by_point is None or by_comma is None or by_point == by_comma:
        return by_comma if by_point is None else by_point
    return {".": by_point, ",": by_comma, None: None}[mark]


def _read(text: str, mark: str) -> Decimal | None:
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^-+\d{mark}]", "", text)
    elif ("." if mark == "," else ",") in text:
        return None
    text = text.replace(",", ".")
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that these numbers show beyond doubt, if they agree on one."""
    marks = set()
    for text in (text.strip(_UNITS) for text in texts):
        readable = [mark for mark in ".," if _read(text[:MAX_DIGITS], mark) is not None]
        if len(readable) == 1:
            marks.add(readable[0])
    return marks.pop() if len(marks) == 1 else None


def read_list(text: str) -> list[str]:
    """The items of `[1, 2]`, `1;2` or `1 2`, nested or not."""
    return text.translate(_LIST_PUNCTUATION).split()


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def plain_name(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def tidy_hex(text: str) -> str:
    """A hash as we write it: in lower case, with no `0x` and nothing that came with a paste."""
    return unpasted(text).lower().removeprefix("0x")


def unpasted(text: str) -> str:
    """Text without the white space, invisible characters and quotes that copying puts around it."""
    if text.isascii() and text.isalnum():
        return text
    visible = (char for char in unicodedata.normalize("NFKC", text) if char.isprintable())
    return "".join(visible).strip().removeprefix("=").strip(_QUOTES).strip()


def texts_within(value: Any) -> list[str]:
    """All the text among the values of nested lists and dicts."""
    found, pending = [], [value]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            found.append(part)
        elif isinstance(part, dict | list):
            pending += part.values() if isinstance(part, dict) else part
    return found
