"""The catalogue's schemes in brief, for `list` and for the catalogue page."""

from collections.abc import Collection
from typing import Any

from pfschemes._util.text import plain_name
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.definition import site_of
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Era


def select_schemes(
    catalogue: Catalogue,
    sites: Collection[str] = (),
    games: Collection[str] = (),
    grades: Collection[str] = (),
) -> tuple[list[Scheme], list[str]]:
    """The schemes that pass every filter given, and the problems of the files that did not load.

    Names match in any case and with any punctuation, so "BC.Game" finds the site `bcgame`.
    """
    wanted_sites, wanted_games = set(map(plain_name, sites)), set(map(plain_name, games))
    schemes, problems = catalogue.load(
        name for name in catalogue.ids() if not sites or plain_name(site_of(name)) in wanted_sites
    )
    return [
        scheme
        for scheme in schemes
        if (not games or wanted_games & _game_names(scheme))
        and (not grades or scheme.evidence in grades)
    ], problems


def _game_names(scheme: Scheme) -> set[str]:
    """With each word of its game, so that "dice" finds `classic-dice` too."""
    return set(map(plain_name, [*scheme.game_names, *scheme.game.split("-")]))


def summary(scheme: Scheme) -> dict[str, Any]:
    """One scheme's line of the list, as plain data."""
    return {
        "id": scheme.id,
        "title": scheme.title,
        "evidence": scheme.evidence,
        "site": scheme.site,
        "game": scheme.game,
        "era": scheme.era and {key: value for key, value in _era_keys(scheme.era).items() if value},
        "description": scheme.description or None,
        "inputs": list(scheme.inputs),
        "params": list(scheme.params),
        "checks": checks(scheme),
    }


def checks(scheme: Scheme) -> list[str]:
    """What `verify` can check on this scheme."""
    found = ["outcome"]
    if scheme.chain:
        found.append("chain" if scheme.chain.anchors else "links")
    elif scheme.committer:
        found.append("commitment")
    if scheme.bet:
        found.append("payout" if scheme.bet.pays else "wins")
    return found


def era_words(scheme: Scheme) -> str:
    """When the site used the scheme, in a sentence or two; empty if nothing is known."""
    era = _era_keys(scheme.era or Era())
    dates = " ".join(f"{word} {era[word]}" for word in ("from", "to") if era[word])
    span = f"{dates[0].upper()}{dates[1:]}." if dates else ""
    return f"{span} {era['note'] or ''}".strip()


def _era_keys(era: Era) -> dict[str, str | None]:
    return {"from": era.start, "to": era.end, "note": era.note}
