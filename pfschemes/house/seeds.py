"""Makes server seeds and keeps them secret, and refuses client seeds that would replay results."""

import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from pfschemes.errors import InputError, PfschemesError, SchemeError, shown
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.templates import Field, Template

_T = TypeVar("_T")
_SEED_BYTES = 32
# Each new client seed is compared with all those that differ from it only in digits.
MOST_ALIKE = 1_000
_DIGITS = b"0123456789"


@dataclass(frozen=True)
class Secret:
    """A server seed, with any parameters that its commitment hashes too."""

    seed: str = field(repr=False)
    salts: Mapping[str, str] = field(repr=False)

    def use(self, work: Callable[["Secret"], _T]) -> _T:
        """Call `work`. If it fails, raise a new error with no seed and none of its frames.

        A plugin's message may quote the seed, and error trackers record the variables of frames.
        """
        try:
            return work(self)
        except PfschemesError as error:
            kind, lines = type(error), self.hidden_in(str(error)).splitlines()
        except Exception as error:
            kind, lines = PfschemesError, [self.hidden_in(f"{type(error).__name__}: {error}")]
        raise SchemeError(lines) if kind is SchemeError else kind("; ".join(lines))

    def hidden_in(self, message: str) -> str:
        """`message` with each word hidden that holds eight characters of the secret in a row."""
        known = " ".join([self.seed, *self.salts.values()])

        def leaks(word: str) -> bool:
            return any(word[at : at + 8].lower() in known for at in range(len(word) - 7))

        return " ".join("[hidden]" if leaks(word) else word for word in message.split(" "))


def salt_names(scheme: Scheme) -> list[str]:
    """The parameters that the house must choose, since they are fixed by the commitment."""
    hashed = scheme.committer.uses if scheme.committer else ()
    return [name for name in scheme.params if name in hashed]


def new_secret(scheme: Scheme) -> tuple[Secret, str]:
    """A fresh seed and its commitment."""
    salts = {name: secrets.token_hex(_SEED_BYTES) for name in salt_names(scheme)}
    # Nearly every scheme takes 64 hex digits. One with an auditor takes two such seeds in one.
    for parts in (1, 2):
        secret = Secret("_".join(secrets.token_hex(_SEED_BYTES) for _ in range(parts)), salts)
        try:
            return secret, secret.use(lambda new: scheme.commit(new.seed, new.salts))
        except PfschemesError as error:
            reason = str(error)
    raise InputError(f"{scheme.id} cannot commit to a seed of hex digits: {reason}")


class ClientSeedGuard:
    """Finds client seeds that would replay results which the player has already seen.

    Under `{client_seed}{nonce}`, "a" at nonce 10 is "a1" at nonce 0. Under a filter that reads the
    client seed as a number, "7" is "07".
    """

    def __init__(self, scheme: Scheme) -> None:
        digest = scheme.calculation.digest
        written = filter(None, (digest.key, digest.template))
        templates = [template for template in written if "client_seed" in template.uses]
        by_plugin = digest.template is None and "client_seed" in digest.message.uses
        fields = (part for template in templates for part in template.parts)
        self._field = next(filter(None, map(_client_seed, fields)), Field("client_seed"))
        # There is no telling how a plugin builds its message, so assume the worst.
        self._joins_digits = by_plugin or any(map(_touches_digits, templates))

    def stem(self, client_seed: str) -> bytes:
        """The hashed form of a client seed, less outer digits. Seeds that clash share it."""
        hashed = self._field.encode(client_seed)
        return hashed.strip(_DIGITS) if self._joins_digits else hashed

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
