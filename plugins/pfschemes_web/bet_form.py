"""The form for one bet: its fields, which follow from the scheme, and the check of its values."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pfschemes
from pfschemes import Catalogue, Explanation, InputError, Parameter, Report, Scheme

# Keeps a scheme's parameters apart from a record's own fields, whatever they are called.
PARAM = "param."
_CARD = re.compile(r"([2-9JQKA]|10)([CDHS])")
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


class FormField(NamedTuple):
    name: str
    label: str
    hint: str = ""
    required: bool = False
    choices: tuple[str, ...] = ()
    # What a blank stands for.
    default: str = ""


def result_fields(scheme: Scheme) -> Iterator[FormField]:
    """What the result is computed from, and compared with."""
    if scheme.chain:
        yield FormField("server_seed", "Game hash", "The hash of the round.", required=True)
        yield FormField("game", "Game number", "If the site shows one.")
    else:
        revealed = "As revealed after you rotate your seeds. It is not the hashed one."
        yield FormField("server_seed", "Server seed", revealed, required=True)
        if scheme.has_commitment:
            shown = "The hashed server seed, shown before you bet. Without it nothing is proved."
            yield FormField("commitment", "Commitment", shown)
    labels = {
        "client_seed": ("Salt", "") if scheme.chain else ("Client seed", "Spaces count too."),
        "nonce": ("Nonce", "The round's number." if scheme.shared_seeds else "The bet's number."),
    }
    for name, (label, hint) in labels.items():
        if name in scheme.inputs:
            default = scheme.defaults.get(name, "")
            yield FormField(name, label, hint, required=not default, default=default)
    for parameter in scheme.params.values():
        needed = parameter.name in scheme.needed_params and not parameter.from_length
        yield _parameter_field(parameter, needed and parameter.default is None)
    said = "A number, text, or a list with commas. If blank, the result is only computed."
    yield FormField("outcome", "The site's result", said)


def payout_fields(scheme: Scheme) -> Iterator[FormField]:
    """What a payout is checked with. All are optional."""
    if scheme.bet:
        yield from (_parameter_field(choice, False) for choice in scheme.bet.params.values())
        yield FormField("stake", "Stake")
        yield FormField("payout", "Payout", "With the stake included, so 0 for a loss.")


def example(scheme: Scheme) -> Mapping[str, str]:
    """The form filled in with a known result, one with a commitment if there is any."""
    if not scheme.vectors:
        return {}
    vector = max(scheme.vectors, key=lambda vector: bool(vector.commitment))
    params = {PARAM + name: value for name, value in (vector.params or {}).items()}
    values = {**vars(vector), **params}
    names = [field.name for field in (*result_fields(scheme), *payout_fields(scheme))]
    return {name: _text(values.get(name)) for name in names}


def _parameter_field(parameter: Parameter, required: bool) -> FormField:
    choices = (True, False) if parameter.type == "boolean" else parameter.enum or ()
    allowed = "" if choices else f"{parameter.allowed.capitalize()}."
    if parameter.items == "string":
        allowed = "A list, with commas and no extra spaces."
    implied = "If blank, it is taken from the site's result." if parameter.from_length else ""
    return FormField(
        PARAM + parameter.name,
        parameter.name.replace("_", " ").capitalize(),
        " ".join(filter(None, [parameter.description, allowed, implied])),
        required,
        tuple(map(_text, choices)),
        _text(parameter.default),
    )


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        # A space beside an item of text, such as a seed, would be part of it.
        return ",".join(map(_text, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


class Card(NamedTuple):
    rank: str
    suit: str


class CheckedBet(NamedTuple):
    """`report` is None if no result was given to compare; `explanation`, if none was computed."""

    report: Report | None
    explanation: Explanation | None

    @property
    def cards(self) -> list[Card]:
        """The result as playing cards, if that is what it is."""
        outcome = self.explanation and self.explanation.outcome
        items = outcome if isinstance(outcome, list) else [outcome]
        matches = filter(None, (_CARD.fullmatch(str(item)) for item in items))
        cards = [Card(match[1], _SUITS[match[2]]) for match in matches]
        return cards if len(cards) == len(items) else []


def check_bet(
    scheme: Scheme, form: Mapping[str, str], catalogue: Catalogue, max_steps: int
) -> CheckedBet:
    fields = [*result_fields(scheme), *payout_fields(scheme)]
    # Seeds are passed on as they came: a space at the end may be part of one.
    record = {field.name: form[field.name] for field in fields if form.get(field.name, "").strip()}
    if missing := [field.label for field in fields if field.required and field.name not in record]:
        raise InputError(f"Fill in: {', '.join(missing)}.")
    params = {
        name.removeprefix(PARAM): record.pop(name) for name in [*record] if name.startswith(PARAM)
    }
    server_seed, client_seed = record.pop("server_seed"), record.pop("client_seed", None)
    if "outcome" not in record:
        return CheckedBet(None, scheme.explain(server_seed, client_seed, _nonce(record), params))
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
    return CheckedBet(report, report.explain(0))


def _nonce(record: Mapping[str, str]) -> int | None:
    try:
        return int(record["nonce"]) if "nonce" in record else None
    except ValueError:
        raise InputError("The nonce must be a whole number.") from None
