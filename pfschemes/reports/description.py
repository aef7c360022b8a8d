"""Describes schemes: in brief for `list` and the catalogue page, and in full for `show`."""

import json
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from pfschemes._util.text import plain_name
from pfschemes.formula.syntax import Formula
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.calculation import PLUGIN_MAPPING, Chain
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compare import as_claim, implied_params
from pfschemes.schemes.definition import site_of
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import GRADES, Era, StatedDoubt

Lines = Iterator[tuple[str, str]]
_LONGEST_CONSTANT = 80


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


def description(scheme: Scheme, catalogue: Catalogue) -> dict[str, Any]:
    """The scheme as plain data. `definition` has its file's keys, with its bases merged in."""
    path = scheme.definition.path
    return {
        **summary(scheme),
        "other_eras": [other.id for other in catalogue.eras(scheme)],
        "parameters": _parameter_data(scheme.params),
        "bet_parameters": _parameter_data(scheme.bet.params if scheme.bet else {}),
        "sources": list(scheme.sources),
        "example": example_command(scheme),
        "file": str(path) if path else None,
        # A scheme written in Python holds functions, which go by their names.
        "definition": json.loads(json.dumps(dict(scheme.definition.keys), default=_name_of)),
    }


def sections(scheme: Scheme, catalogue: Catalogue) -> list[tuple[str, list[tuple[str, str]]]]:
    """The scheme for people: headings, each with its labelled lines."""
    found = {
        "Evidence": _evidence(scheme, catalogue),
        "Inputs": _inputs(scheme),
        "Calculation": _calculation(scheme),
        "Comparing a site's result": _comparison(scheme),
        "Bets": _bets(scheme.bet),
    }
    filled = ((name, [line for line in lines if line[1]]) for name, lines in found.items())
    return [(name, lines) for name, lines in filled if lines]


def example_command(scheme: Scheme) -> str | None:
    """The command that rolls the scheme's first vector."""
    if not scheme.vectors:
        return None
    vector = scheme.vectors[0]
    words = ["pfschemes", "roll", scheme.id]
    for name in scheme.inputs:
        if (value := getattr(vector, name)) is not None:
            words += [_option(name), str(value)]
    given = {name: value for name, value in (vector.params or {}).items() if name in scheme.params}
    # A vector may leave a parameter to the length of its outcome.
    for name, value in (implied_params(scheme, as_claim(vector.outcome)) | given).items():
        words += ["-p", f"{name}={_shown(value)}"]
    return shlex.join(words)


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def _parameter_data(params: Mapping[str, Parameter]) -> list[dict[str, Any]]:
    return [
        {**asdict(parameter), "required": parameter.default is None}
        for parameter in params.values()
    ]


def _evidence(scheme: Scheme, catalogue: Catalogue) -> Lines:
    yield "grade", f"{scheme.evidence}: {GRADES[scheme.evidence]}"
    yield "era", era_words(scheme)
    yield "other eras", ", ".join(other.id for other in catalogue.eras(scheme))
    for source in scheme.sources:
        yield "source", source
    yield "file", str(scheme.definition.path or "")


def _inputs(scheme: Scheme) -> Lines:
    firsts = " or ".join(map(str, scheme.nonces.first))
    meanings = {
        "server_seed": "the round's hash" if scheme.chain else "the revealed seed",
        "client_seed": "the chain's salt" if scheme.chain else "the client seed",
        "nonce": "the round's number"
        if scheme.shared_seeds
        else f"the bet's number, from {firsts}",
    }
    for name in scheme.inputs:
        default = f"; default {scheme.defaults[name]}" if name in scheme.defaults else ""
        yield _option(name), meanings[name] + default
    yield from _parameters(scheme.params)
    for requirement in scheme.requires:
        yield "requires", requirement.text


def _parameters(params: Mapping[str, Parameter]) -> Lines:
    for name, parameter in params.items():
        facts = [parameter.allowed]
        if parameter.default is not None:
            facts.append(f"default {_shown(parameter.default)}")
        if parameter.assumed:
            facts[-1] += ", which is assumed"
        if parameter.from_length:
            facts.append("verify can take it from the outcome's length")
        yield f"-p {name}", f"{'; '.join(facts)}. {parameter.description}".strip()


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _calculation(scheme: Scheme) -> Lines:
    calculation = scheme.calculation
    if scheme.chain:
        yield from _chain(scheme.chain)
    else:
        yield "commitment", _commitment(scheme)
    yield "digest", calculation.digest.description
    if "cursor" in calculation.digest.uses:
        cursor = calculation.cursor
        reading = "one digest for each choice" if cursor.per_choice else "digests read end to end"
        yield "cursor", f"from {cursor.start} by {cursor.step}; {reading}"
    if formulas := calculation.formulas:
        yield "randint(n)", formulas.randint_text or ""
        yield from ((name, step.text) for name, step in formulas.steps.items())
    yield "outcome", calculation.mapping.declared.description or PLUGIN_MAPPING
    for name, value in scheme.constants.items():
        text = _shown(value)
        yield "constant", f"{name} = {text if len(text) <= _LONGEST_CONSTANT else '(see --json)'}"


def _commitment(scheme: Scheme) -> str:
    if scheme.committer is None:
        return "none, so nothing shows that the seed was fixed before the bet"
    rule = scheme.committer.declared.description or "a plugin's rule"
    return rule + (f"; unconfirmed: {scheme.commitment_doubt}" if scheme.commitment_doubt else "")


def _chain(chain: Chain) -> Lines:
    yield "previous round", chain.link.description
    ends = (("from", chain.first_game), ("to", chain.last_game))
    yield "games", " ".join(f"{word} {game}" for word, game in ends if game is not None)
    for anchor in chain.anchors:
        caveat = " (derived, not the operator's commitment)" if anchor.derived else ""
        yield "anchor", anchor.hash + caveat
    if not chain.anchors:
        yield "anchor", "none is known, so only the links between rounds can be checked"


def _comparison(scheme: Scheme) -> Lines:
    yield "order", "does not matter" if scheme.unordered else ""
    yield "also matches", _text(scheme.accept)
    yield from _doubt(scheme.doubt)


def _bets(rule: BetRule | None) -> Lines:
    if rule is None:
        yield "rule", "none is known, so payouts are not checked"
        return
    yield from _parameters(rule.params)
    for requirement in rule.requires:
        yield "requires", requirement.text
    yield "wins", "" if rule.always_wins else rule.wins.text
    yield "multiplier", _text(rule.multiplier)
    yield "payout", _text(rule.payout) if rule.pays else "not known"
    yield from _doubt(rule.doubt)
    if rule.advertised_return is not None:
        yield "advertised", f"a return of {rule.advertised_return * 100:g}%"


def _doubt(doubt: StatedDoubt | None) -> Lines:
    if doubt:
        yield "inconclusive", f"if {doubt.when.text}" if doubt.when else "any difference"
        yield "because", doubt.reason


def _text(formula: Formula | None) -> str:
    return formula.text if formula else ""
