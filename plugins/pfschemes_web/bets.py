"""Checks the one bet of a form."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import pfschemes
from pfschemes import Catalogue, Explanation, InputError, Report, Scheme
from pfschemes_web.fields import PARAM, payout_fields, result_fields

_CARD = re.compile(r"([2-9JQKA]|10)([CDHS])")
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


class Card(NamedTuple):
    rank: str
    suit: str


class Checked(NamedTuple):
    """`report` is None if no result was given to compare; `explanation`, if none was computed."""

    report: Report | None
    explanation: Explanation | None

    @property
    def cards(self) -> list[Card]:
        """The result as playing cards, if that is what it is."""
        outcome = self.explanation and self.explanation.outcome
        items = outcome if isinstance(outcome, list) else [outcome]
        cards = [card for item in items if (card := _CARD.fullmatch(str(item)))]
        return [Card(it[1], _SUITS[it[2]]) for it in cards] if len(cards) == len(items) else []


def check_bet(
    scheme: Scheme, form: Mapping[str, str], catalogue: Catalogue, max_steps: int
) -> Checked:
    fields = [*result_fields(scheme), *payout_fields(scheme)]
    # Seeds are passed on as they came: a space at the end may be part of one.
    record = {it.name: form[it.name] for it in fields if form.get(it.name, "").strip()}
    if missing := [it.label for it in fields if it.required and it.name not in record]:
        raise InputError(f"Fill in: {', '.join(missing)}.")
    params = {
        name.removeprefix(PARAM): record.pop(name) for name in [*record] if name.startswith(PARAM)
    }
    server_seed, client_seed = record.pop("server_seed"), record.pop("client_seed", None)
    if "outcome" not in record:
        return Checked(None, scheme.explain(server_seed, client_seed, _nonce(record), params))
    report = pfschemes.verify(
        [record],
        scheme=scheme,
        server_seed=server_seed,
        client_seed=client_seed,
        commitment=record.pop("commitment", "").strip() or None,
        params=params,
        max_steps=max_steps if scheme.chain else None,
        catalogue=catalogue,
    )
    return Checked(report, report.explain(0))


def _nonce(record: Mapping[str, str]) -> int | None:
    try:
        return int(record["nonce"]) if "nonce" in record else None
    except ValueError:
        raise InputError("The nonce must be a whole number.") from None
