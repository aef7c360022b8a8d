"""Finds client seeds that would replay each other's results, which a player has already seen.

Under `{client_seed}{nonce}`, "a" at nonce 10 is "a1" at nonce 0. Under a filter that reads the
client seed as a number, "7" is "07".
"""

import re
from itertools import pairwise

from pfschemes.errors import InputError, shown
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.templates import Field, Template

# Each new client seed is compared with all those of its stem.
MOST_ALIKE = 1_000
_DIGITS = b"0123456789"


class ClientSeeds:
    def __init__(self, scheme: Scheme) -> None:
        digest = scheme.calculation.digest
        written = filter(None, (digest.key, digest.template))
        templates = [template for template in written if "client_seed" in template.uses]
        by_plugin = digest.template is None and "client_seed" in digest.message.uses
        fields = (part for template in templates for part in template.parts)
        self._field = next(filter(None, map(_client_seed, fields)), Field("client_seed"))
        # There is no telling how a plugin builds its message, so assume the worst.
        self._runs_on = by_plugin or any(map(_touches_digits, templates))

    def stem(self, client_seed: str) -> bytes:
        """What any client seed that clashes with this one has in common with it."""
        hashed = self._field.encode(client_seed)
        return hashed.strip(_DIGITS) if self._runs_on else hashed

    def refuse_clash(self, client_seed: str, alike: list[str]) -> None:
        """`alike` are the client seeds of the same stem that the server seed has had."""
        if len(alike) >= MOST_ALIKE:
            raise InputError(
                f"this server seed has reached the limit of {MOST_ALIKE:,} client seeds that "
                "differ only in digits; rotate it"
            )
        hashed = self._field.encode(client_seed)
        for other in alike:
            short, long = sorted([hashed, self._field.encode(other)], key=len)
            if short in long and re.fullmatch(rb"\d*%b\d*" % re.escape(short), long):
                raise InputError(
                    f"under this scheme the client seed {shown(client_seed)} could repeat results "
                    f"of {shown(other)}; choose another, or rotate the server seed"
                )


def _client_seed(part: bytes | Field) -> Field | None:
    return part if isinstance(part, Field) and part.name == "client_seed" else None


def _touches_digits(template: Template) -> bool:
    def digits(part: bytes | Field) -> bool:
        if isinstance(part, bytes):
            return part.isdigit()
        return part.name in ("nonce", "cursor") and not part.filters

    return any(
        (_client_seed(left) and digits(right)) or (digits(left) and _client_seed(right))
        for left, right in pairwise(template.parts)
    )
