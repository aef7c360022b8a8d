"""Which scheme each row means."""

import re
from functools import cached_property
from pathlib import PureWindowsPath

from pfschemes._util.text import plain_name
from pfschemes.errors import PfschemesError
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.definition import site_of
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
            if self.default and self._has_moved(scheme, self.default):
                return self.default.id
            return scheme if "." in scheme or self.get(scheme) else scheme.lower()
        site, game = self._site(site), _game_name(game)
        if not self.default:
            return f"{site}/{game}" if site and game else ""
        # An export of several sites or games must not all be held to the one scheme that was given.
        if site and site != self.default.site and {site, self.default.site} <= self._sites:
            return f"{site}/{game or self.default.game}"
        other = f"{self.default.site}/{game}"
        fits = not game or _is_named(self.default, game) or not self.get(other)
        return self.default.id if fits else other

    def _has_moved(self, named: str, given: Scheme) -> bool:
        """A scheme file that came with a history lies elsewhere than where it was written."""
        # A Windows path may have either kind of slash, so it reads both.
        same_name = PureWindowsPath(named).name == PureWindowsPath(given.id).name
        return given.definition.is_file and same_name and not self.get(named)

    def is_other_game(self, scheme_id: str, game: str) -> bool:
        """True if a row's own name for its game is none of those that its scheme has."""
        scheme = self.get(scheme_id)
        is_a_name = plain_name(game).isalpha()
        return bool(
            scheme and is_a_name and scheme.site in self._sites and not _is_named(scheme, game)
        )

    @cached_property
    def _sites(self) -> set[str]:
        return set(map(site_of, self._catalogue.ids()))

    @cached_property
    def _sites_by_plain_name(self) -> dict[str, str]:
        return {plain_name(site): site for site in self._sites}

    def _site(self, name: str) -> str:
        """`bcgame` for "BC.Game", `stake` for "Stake.com" and `just-dice` for "Just-Dice"."""
        if not name.strip():
            return ""
        known = self._sites_by_plain_name
        whole, bare = plain_name(name), plain_name(name.rpartition(".")[0])
        return known.get(whole) or known.get(bare) or whole

    def get(self, name: str) -> Scheme | None:
        if name and name not in self.known and name not in self.unknown:
            try:
                self.known[name] = self._catalogue.get(name)
            except PfschemesError as error:
                self.unknown[name] = "; ".join(str(error).splitlines()[:3])
        return self.known.get(name)


def _is_named(scheme: Scheme, game: str) -> bool:
    """Exports often put the site's name before or after the game's."""
    name, site = plain_name(game), plain_name(scheme.site)
    return (
        not scheme.game_names.isdisjoint({name, name.removeprefix(site), name.removesuffix(site)})
        or name == site
    )


def _game_name(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.strip().lower())


def parameter_names(scheme: Scheme) -> set[str]:
    return {*scheme.params, *(scheme.bet.params if scheme.bet else ())}
