"""Tells a seed from other text, and lists what a damaged one may have been."""

import re
import string
from collections.abc import Iterable, Iterator

from pfschemes._util.text import unpasted
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import SeedShape

# Sites' seeds are long runs of random characters, with none left out for display.
_ANY_SEED = re.compile(r"(?=.*\d|[a-fA-F]+$)(?!.*(\.\.\.|\*\*))[!-~]{16,}")
_LONGEST_REPAIRED = 160


class SeedForms:
    """What one scheme's server seeds look like, by its own word and by those that are proved."""

    def __init__(self, scheme: Scheme, proved: Iterable[str]) -> None:
        self._shapes = list(filter(None, [scheme.seed_shape, SeedShape.of(list(proved))]))

    def fits(self, text: str) -> bool:
        if not self._shapes:
            return looks_random(text)
        return any(shape.fits(text) for shape in self._shapes)


def looks_random(text: str) -> bool:
    return bool(_ANY_SEED.fullmatch(text))


def tidied(text: str) -> list[str]:
    """A seed as it was before pasting added to it, or a program changed its case."""
    bare = unpasted(text)
    forms = (text.strip(), bare, "".join(bare.split()), bare.removeprefix("0x"))
    cased = (case(form) for form in forms for case in (str, str.lower, str.upper))
    return [form for form in dict.fromkeys(cased) if form and form != text]


def one_character_off(text: str) -> Iterator[str]:
    """Each seed from which losing, changing or adding one character gives this one."""
    text = unpasted(text)
    if len(text) > _LONGEST_REPAIRED:
        return
    is_hex = sum(char not in string.hexdigits for char in text) <= 1
    if is_hex and sum(map(str.isupper, text)) > sum(map(str.islower, text)):
        yield from one_character_off(text.lower())
    letters = string.digits + ("abcdef" if is_hex else string.ascii_letters + "-_")
    if is_hex and text.isupper():
        letters = letters.upper()
    for place in range(len(text) + 1):
        before, after = text[:place], text[place:]
        yield before + after[1:]
        for letter in letters:
            yield before + letter + after
            yield before + letter + after[1:]
