"""Holds what the user entered to the rows, and the rules that rows state to the scheme."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.text import counted, read_number, tidy_hex
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.policy import OUTCOME, rule_on
from pfschemes.audit.seed_repair import one_character_off, tidied
from pfschemes.audit.wording import ending
from pfschemes.doubts import Doubt, Reason
from pfschemes.errors import InputError, shown
from pfschemes.histories.history import History, ReadOptions, SeedPair
from pfschemes.schemes.bets import read_condition
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Scheme

_WHAT_TO_DO = (
    "If you are sure of it, the site's record is not what you chose. If not, leave it out."
)


def option_conflicts(history: History, rows: Array, given: ReadOptions) -> Iterator[FindingGroup]:
    """Options that the rows contradict, and that none of them agrees with or needs."""
    for label in _unmet_options(history, rows, given) if len(rows) else ():
        message = f"The {label} that you entered is that of none of these bets. {_WHAT_TO_DO}"
        yield FindingGroup.single("option-conflict", None, message, rows, bets=0, nonce=None)


def _unmet_options(history: History, rows: Array, given: ReadOptions) -> Iterator[str]:
    if not (
        given.scheme or given.server_seed or given.client_seed or given.commitment or given.params
    ):
        return
    pairs = history.pairs.take(rows).compact().values
    if history.given_scheme and history.given_scheme not in history.schemes_as_read:
        yield f"scheme {history.given_scheme}"
    salts = (history.schemes[pair.scheme].fixed_salt for pair in pairs[:1])
    if given.client_seed and given.client_seed not in {
        *salts,
        *(pair.client_seed for pair in pairs),
    }:
        yield f"client seed {shown(given.client_seed)}"
    if given.commitment and all(pair.commitment != tidy_hex(given.commitment) for pair in pairs):
        yield "commitment"
    if given.server_seed and all(pair.server_seed for pair in pairs):
        forms = {
            given.server_seed,
            *tidied(given.server_seed),
            *one_character_off(given.server_seed),
        }
        if forms.isdisjoint(pair.server_seed for pair in pairs):
            yield "server seed"
    for name, typed in given.params.items():
        if not _is_met(history, rows, name, typed):
            yield f"value {shown(typed)} for {name}"


def _is_met(history: History, rows: Array, name: str, typed: Any) -> bool:
    if name == "target":
        number = read_number(str(typed))
        return number is None or bool((history.targets[rows] == float(number)).any())
    stated = False
    for scheme, own in history.by_scheme(rows):
        if parameter := _parameters(scheme).get(name):
            values = _values(history, own, parameter).values
            if _read(parameter, typed) in values:
                return True
            stated = True
    return not stated


def rule_differences(
    history: History, scheme: Scheme, rows: Array, typed: Mapping[str, Any], *, with_money: bool
) -> Iterator[FindingGroup]:
    """Rows state the player's choices. A rule of the house that one states is checked."""
    for name, parameter in (_parameters(scheme) if with_money else scheme.params).items():
        if parameter.role not in ("rule", "edge"):
            continue
        values = _values(history, rows, parameter)
        accepted = (None, _read(parameter, typed[name])) if name in typed else (None,)
        stated = ~values.array(accepted.__contains__, bool)
        unknown = stated & values.array(partial(_is_unknown, parameter), bool)
        if not unknown.any() and stated.any() and parameter.assumed != "varies-with-stake":
            in_effect = values.map(partial(_or_default, parameter)).merged()
            unknown = _changes_back_and_forth(history, rows, in_effect)
        if unknown.any():
            found = rows[unknown]
            examples = ", ".join(
                map(str, values.take(np.flatnonzero(unknown)).compact().values[:3])
            )
            message = (
                f"The records of {counted(len(found), 'bet')} state their own {name} ({examples}). "
                "That is a rule of the house, and the site is not known to set it so. The bets "
                f"were checked as they state; if the site did announce it, add -p {name}=VALUE."
            )
            yield FindingGroup.single("rule-differs", scheme.id, message, found)


def _or_default(parameter: Parameter, value: Any) -> Any:
    return parameter.default if value is None else value


def _is_unknown(parameter: Parameter, value: Any) -> bool:
    return value is not None and not parameter.is_known(value)


def _changes_back_and_forth(history: History, rows: Array, values: Coded[Any]) -> Array:
    """A site changes a rule once in a while, and not from bet to bet. Marks the rarer values."""
    order = np.lexsort((rows, history.nonces[rows], history.times[rows], history.files.codes[rows]))
    if np.isnan(history.times[rows]).all():
        order = np.arange(len(rows))
    codes = values.codes[order]
    changes = (np.diff(codes) != 0) & (np.diff(history.files.codes[rows][order]) == 0)
    within_a_seed = changes & (np.diff(history.pairs.codes[rows][order]) == 0)
    if changes.sum() < len(np.unique(codes)) and not within_a_seed.any():
        return np.zeros(len(rows), bool)
    rarer: Array = values.codes != np.bincount(codes).argmax()
    return rarer


def unread_choices(history: History, scheme: Scheme, rows: Array) -> Iterator[FindingGroup]:
    """A result of any length matches if its length is all that says how long it should be."""

    def noted(pair: SeedPair) -> Doubt | None:
        own = (found for found in pair.doubts if found.reason is Reason.COLUMN_MAY_BE_PARAMETER)
        return next(
            (found for found in own if scheme.params[str(found.details[1])].from_length), None
        )

    if any(parameter.from_length for parameter in scheme.params.values()):
        doubts = history.pairs.take(rows).compact().map(noted).merged()
        for code, places in groups(doubts.codes):
            if found := doubts.values[code]:
                fact = (
                    f"{counted(len(places), 'bet')}: {found.details[1]} was counted from the result"
                )
                kind = rule_on(OUTCOME, [found]).kind
                yield FindingGroup.single(kind, scheme.id, fact + ending(found), rows[places])


def _parameters(scheme: Scheme) -> dict[str, Parameter]:
    return {**scheme.params, **(scheme.bet.params if scheme.bet else {})}


def _values(history: History, rows: Array, parameter: Parameter) -> Coded[Any]:
    """Each row's value for a parameter; None if it states none that can be read."""
    terms = history.terms.take(rows).compact()
    texts = terms.map(lambda own: dict(own).get(parameter.name)).merged()
    return texts.map(partial(_read, parameter)).merged()


def _read(parameter: Parameter, text: Any) -> Any:
    with suppress(InputError):
        if text is not None:
            return parameter.read(read_condition(text) if parameter.name == "condition" else text)
    return None
