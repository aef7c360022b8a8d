"""Which scheme each row means."""

import re

from pfschemes.errors import PfschemesError
from pfschemes.histories.fields import plain_name
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme


class Schemes:
    """Looks up each scheme that rows name, once."""

    def __init__(self, catalogue: Catalogue, given: str | Scheme | None) -> None:
        self._catalogue = catalogue
        self.default = catalogue.get(given) if isinstance(given, str) else given
        self.known = {self.default.id: self.default} if self.default else {}
        self.unknown: dict[str, str] = {}

    def id_for(self, scheme: str, site: str, game: str) -> str:
        """The scheme of a row that has these cells."""
        if scheme := scheme.strip():
            return scheme if "." in scheme or self._find(scheme) else scheme.lower()
        site, game = plain_name(site), re.sub(r"[\W_]+", "-", game.strip().lower())
        if not self.default:
            return f"{site}/{game}" if site and game else ""
        # An export of several games must not all be held to the one scheme that was given.
        other = f"{self.default.site}/{game}"
        fits = not game or game in self.default.id or not self._find(other)
        return self.default.id if fits else other

    def get(self, name: str) -> Scheme | None:
        return self.known[name] if self._find(name) else None

    def _find(self, name: str) -> bool:
        if name and name not in self.known and name not in self.unknown:
            try:
                self.known[name] = self._catalogue.get(name)
            except PfschemesError as error:
                self.unknown[name] = "; ".join(str(error).splitlines()[:3])
        return name in self.known


def parameter_names(scheme: Scheme) -> set[str]:
    return {*scheme.params, *(scheme.bet.params if scheme.bet else ())}
