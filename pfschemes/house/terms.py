"""Checks what a player asks for, and puts it in the one form in which it is stored."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from pfschemes.errors import InputError, shown
from pfschemes.house.seeds import salt_names
from pfschemes.schemes.bets import CONDITION, TARGET, read_condition
from pfschemes.schemes.parameters import formula_values, read_parameters
from pfschemes.schemes.scheme import Scheme

MAX_TEXT = 1_000
MAX_PARAMS_TEXT = 10_000
PLACES = 8
_MOST_KNOWN = 4_096
_AMOUNT = re.compile(rf"0*([0-9]{{1,18}})(?:\.(?=[0-9])([0-9]{{0,{PLACES}}}?)0*)?")
# Controls and halves of characters. A history with U+FFFD in a seed reads as a damaged file.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")


class Terms(NamedTuple):
    """A bet's parameters and the player's choices."""

    values: dict[str, Any]
    # `values` as JSON, and the part of them that the outcome depends on.
    text: str
    settings: str

    def copy(self) -> dict[str, Any]:
        """`values`, for a caller who may change them."""
        return json.loads(self.text) if "[" in self.text else self.values.copy()


class TermsReader:
    """Remembers terms, since most bets repeat an earlier one's."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._known: dict[tuple[str, bool], Terms] = {}

    def read(self, given: Mapping[str, Any], staked: bool) -> Terms:
        # As text, because 1, 1.0 and True are equal, and because a list may change.
        key = repr(dict(given)), staked
        if len(key[0]) > MAX_PARAMS_TEXT:
            raise InputError(f"the parameters are over the limit of {MAX_PARAMS_TEXT:,} characters")
        if (terms := self._known.get(key)) is None:
            if len(self._known) >= _MOST_KNOWN:
                self._known.clear()
            terms = self._known[key] = _read_terms(self._scheme, given, staked)
        return terms


def check_text(text: object, label: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"the {label} must be text, not {type(text).__name__}")
    if not text.strip() or len(text) > MAX_TEXT:
        raise InputError(f"the {label} must have 1 to {MAX_TEXT:,} characters, not all blank")
    if _NOT_TEXT.search(text):
        raise InputError(f"the {label} has a control character, or one that is not valid Unicode")


def read_stake(stake: object) -> str:
    """The amount with no needless zeros, so that a retry is known however it is written."""
    text = f"{Decimal(str(stake)):f}" if type(stake) is float else str(stake)
    if isinstance(stake, Decimal) and abs(stake.adjusted()) < MAX_TEXT:
        text = f"{stake:f}"
    amount = _AMOUNT.fullmatch(text) if len(text) <= MAX_TEXT else None
    if amount is None:
        raise InputError(
            f"stake: expected an amount from 0 up, of at most 18 digits and {PLACES} decimal "
            f"places, got {shown(text)}"
        )
    return f"{amount[1]}.{amount[2]}" if amount[2] else amount[1]


def _read_terms(scheme: Scheme, given: Mapping[str, Any], staked: bool) -> Terms:
    """Defaults are written out, so that a record says all that its bet depended on."""
    salts = dict.fromkeys(salt_names(scheme), "0")
    if taken := sorted(salts.keys() & given.keys()):
        raise InputError(f"{taken[0]} is part of the commitment, so the house chooses it")
    settings = scheme.read_params({**given, **salts})
    settings = {name: value for name, value in settings.items() if name not in salts}
    values = {**settings, **_choices(scheme, given, staked)}
    return Terms(values, json.dumps(values), json.dumps(settings))


def _choices(scheme: Scheme, given: Mapping[str, Any], staked: bool) -> dict[str, Any]:
    if scheme.bet is None:
        return {}
    declared = {"target": TARGET, "condition": CONDITION, **scheme.bet.params}
    if isinstance(given.get("condition"), str):
        given = {**given, "condition": read_condition(given["condition"])}
    # With no stake there is nothing to settle, and no choice is needed.
    needed = scheme.bet.names if staked else frozenset()
    wanted = {name: declared[name] for name in declared if name in given or name in needed}
    return formula_values(read_parameters(wanted, given, needed))
