"""Makes server seeds, and keeps them out of reprs and errors until they are revealed."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from pfschemes.errors import InputError, PfschemesError, SchemeError
from pfschemes.schemes.scheme import Scheme

_T = TypeVar("_T")
_SEED_BYTES = 32


@dataclass(frozen=True)
class Secret:
    """A server seed, with any parameters that its commitment hashes too."""

    seed: str = field(repr=False)
    salts: Mapping[str, str] = field(repr=False)

    def use(self, work: Callable[["Secret"], _T]) -> _T:
        """Call `work`, and raise any error of its afresh.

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
        """`message` less every word that has a part of the secret, which may be cut short."""
        known = " ".join([self.seed, *self.salts.values()])

        def tells(word: str) -> bool:
            return any(word[at : at + 8].lower() in known for at in range(len(word) - 7))

        return " ".join("[hidden]" if tells(word) else word for word in message.split(" "))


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
            return secret, secret.use(lambda it: scheme.commit(it.seed, it.salts))
        except PfschemesError as error:
            reason = str(error)
    raise InputError(f"{scheme.id} cannot commit to a seed of hex digits: {reason}")
