"""The fields of the form for one bet, which follow from its scheme."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pfschemes import Parameter, Scheme

# Keeps a scheme's parameters apart from a record's own fields, whatever they are called.
PARAM = "param."


class Field(NamedTuple):
    name: str
    label: str
    hint: str = ""
    required: bool = False
    choices: tuple[str, ...] = ()
    # What a blank stands for.
    default: str = ""


def result_fields(scheme: Scheme) -> Iterator[Field]:
    """What the result is computed from, and compared with."""
    if scheme.chain:
        yield Field("server_seed", "Game hash", "The hash of the round.", required=True)
        yield Field("game", "Game number", "If the site shows one.")
    else:
        revealed = "As revealed after you rotate your seeds. It is not the hashed one."
        yield Field("server_seed", "Server seed", revealed, required=True)
        if scheme.committer:
            shown = "The hashed server seed, shown before you bet. Without it nothing is proved."
            yield Field("commitment", "Commitment", shown)
    labels = {
        "client_seed": ("Salt", "") if scheme.chain else ("Client seed", "Spaces count too."),
        "nonce": ("Nonce", "The round's number." if scheme.shared_seeds else "The bet's number."),
    }
    for name, (label, hint) in labels.items():
        if name in scheme.inputs:
            default = scheme.defaults.get(name, "")
            yield Field(name, label, hint, required=not default, default=default)
    for parameter in scheme.params.values():
        needed = parameter.name in scheme.needed_params and not parameter.from_length
        yield _parameter_field(parameter, needed and parameter.default is None)
    said = "A number, text, or a list with commas. If blank, the result is only computed."
    yield Field("outcome", "The site's result", said)


def payout_fields(scheme: Scheme) -> Iterator[Field]:
    """What a payout is checked with. All are optional."""
    if scheme.bet:
        yield from (_parameter_field(it, False) for it in scheme.bet.params.values())
        yield Field("stake", "Stake")
        yield Field("payout", "Payout", "With the stake included, so 0 for a loss.")


def example(scheme: Scheme) -> Mapping[str, str]:
    """The form filled in with a known result, one with a commitment if there is any."""
    if not scheme.vectors:
        return {}
    vector = max(scheme.vectors, key=lambda it: bool(it.commitment))
    params = {PARAM + name: value for name, value in (vector.params or {}).items()}
    values = {**vars(vector), **params}
    names = [field.name for field in (*result_fields(scheme), *payout_fields(scheme))]
    return {name: _text(values.get(name)) for name in names}


def _parameter_field(parameter: Parameter, required: bool) -> Field:
    choices = (True, False) if parameter.type == "boolean" else parameter.enum or ()
    allowed = "" if choices else f"{parameter.allowed.capitalize()}."
    if parameter.items == "string":
        allowed = "A list, with commas and no extra spaces."
    implied = "If blank, it is taken from the site's result." if parameter.from_length else ""
    return Field(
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
