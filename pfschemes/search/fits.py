"""One scheme's fit to the bets, as `identify` reports it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pfschemes.schemes.scheme import Scheme


class Miss(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True)
class Fit:
    # Ready to roll, with the parameters and the commitment rule that were found.
    scheme: Scheme
    # Its id in the catalogue, or None if the search composed it.
    id: str | None
    # The values found for parameters that the records do not state.
    params: Mapping[str, Any]
    # The keys of a scheme file that define it.
    definition: Mapping[str, Any]
    matched: int
    of: int
    # At most this often would random results fit as well, given how much was searched.
    chance: float
    # The share of simulated bets on which it differs from the first fit.
    differs: float
    # The first few bets that it does not reproduce.
    missed: Sequence[Miss]

    @property
    def digest(self) -> str:
        """A composed scheme's digest, in one line."""
        digest, message = self.definition["digest"], self.definition["message"]
        key = f'key "{digest["key"]}", message ' if "key" in digest else ""
        return f'{digest["algorithm"]}({key}"{message}")'

    @property
    def formula(self) -> str:
        """A composed scheme's steps and outcome, in one line."""
        steps = [f"{name} = {text}" for name, text in self.definition.get("steps", {}).items()]
        return "; ".join([*steps, self.definition["outcome"]])

    @property
    def name(self) -> str:
        return self.id or f"{self.digest}: {self.formula}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "scheme": self.name,
            "in_catalogue": self.id is not None,
            "matched": self.matched,
            "of": self.of,
            "chance": self.chance,
            "differs": self.differs,
            "params": dict(self.params),
            "definition": dict(self.definition),
            "missed": [miss._asdict() for miss in self.missed],
        }
