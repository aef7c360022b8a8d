"""Stake's bet archive (My Bets, Archive): a JSON list of `{id, data, created_at}`.

The layout is pieced together from programs that read such files, so whatever does not fit it is
left unchecked. The archive holds no revealed seeds.
"""

import re
from collections.abc import Callable
from typing import Any

from pfschemes import InputError, Record, Records, Source

State = dict[str, Any]

_MARKS = re.compile(r'"(iid|gameName|gameType|serverSeedId|payoutMultiplier)"\s*:')
_INFERRED = "where the archive keeps this game's result is inferred, not confirmed"
_CONFIRMED = {"dice", "primedice", "limbo", "keno", "mines"}


def read(source: Source) -> Records | None:
    head = source.head
    is_general = re.search(r'"(scheme|outcome|roll)"\s*:', head) and '"gameName"' not in head
    if not head.lstrip().startswith("[") or '"serverSeedHash"' not in head or is_general:
        return None
    if not _MARKS.search(head):
        return None
    return Records(_record(entry, line) for line, entry in source.json_items())


def _record(entry: Any, line: int) -> Record:
    if isinstance(entry, InputError):
        return Record({}, line, str(entry))
    bet = entry.get("data", entry) if isinstance(entry, dict) else None
    if not isinstance(bet, dict):
        return Record({}, line, "the archive has no data for this bet")
    name = str(bet.get("gameName") or bet.get("gameType") or bet.get("game"))
    game = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "-", name.strip()).lower()
    game = next((known for known in _GAMES if _letters(known) == _letters(game)), game)
    fields = {
        "scheme": f"stake/{game}",
        "commitment": bet.get("serverSeedHash"),
        "client_seed": bet.get("clientSeed"),
        "nonce": bet.get("nonce"),
        "bet_id": bet.get("iid") or bet.get("id"),
        "time": bet.get("createdAt") or entry.get("created_at"),
        "stake": bet.get("amount"),
        # A game still in play has not been paid yet.
        "payout": None if bet.get("active") is True else bet.get("payout"),
        "currency": bet.get("currency"),
    }
    if bet.get("type", "casino") != "casino":
        return Record(fields, line, f"a {bet['type']} bet, for which the archive holds no seeds")
    states = (
        value for key, value in bet.items() if _letters(key) in ("state", f"state{_letters(game)}")
    )
    state = next((state for state in states if isinstance(state, dict)), {})
    try:
        fields |= _GAMES[game]({"payoutMultiplier": bet.get("payoutMultiplier"), **state})
    except (KeyError, TypeError, ValueError):
        return Record(fields, line, f"the archive has no result of {name} in a form that is known")
    return Record(fields, line, doubt=None if game in _CONFIRMED else _INFERRED)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _dice(state: State) -> State:
    terms = {name: state.get(name) for name in ("target", "condition")}
    return {"outcome": state["result"], **terms}


def _keno(state: State) -> State:
    # The API counts from 0, and the board from 1.
    drawn = [int(number) + 1 for number in state["drawnNumbers"]]
    picks = [int(number) + 1 for number in state.get("selectedNumbers") or ()]
    return {"outcome": drawn, "params": {"risk": state.get("risk"), "picks": picks or None}}


def _hilo(state: State) -> State:
    cards = [turn["card"] for turn in state["rounds"]]
    return {"outcome": [f"{card['rank']}{card['suit']}" for card in cards]}


def _paid_as_drawn(*settings: str) -> Callable[[State], State]:
    """For a game whose result is the multiplier that it pays."""
    return lambda state: {
        "outcome": state["payoutMultiplier"],
        "params": {name: state.get(name) for name in settings},
    }


_GAMES: dict[str, Callable[[State], State]] = {
    "dice": _dice,
    "primedice": _dice,
    "limbo": lambda state: {"outcome": state["result"], "target": state.get("multiplierTarget")},
    "keno": _keno,
    "mines": lambda state: {
        "outcome": state["mines"],
        "params": {"mines": state.get("minesCount")},
    },
    "hilo": _hilo,
    "dragon-tower": lambda state: {
        "outcome": state["_rounds"],
        "params": {"difficulty": state["difficulty"]},
    },
    "plinko": _paid_as_drawn("rows", "risk"),
    "wheel": _paid_as_drawn("segments", "risk"),
    "cases": _paid_as_drawn("difficulty"),
    "darts": _paid_as_drawn("difficulty"),
}
