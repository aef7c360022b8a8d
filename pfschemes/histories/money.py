"""Reads what each bet staked and was paid, in whichever forms its record states that."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.errors import shown
from pfschemes.histories.blocks import Block
from pfschemes.histories.fields import unit_of, words_of
from pfschemes.histories.numbers import read_amounts, units_of
from pfschemes.schemes.compare import Claim

# Each field of amounts, and its column in a `History`.
AMOUNT_COLUMNS = {
    "stake": "stakes",
    "wagered": "wagered",
    "payout": "payouts",
    "profit": "profits",
    "multiplier": "multipliers",
}
WON, LOST = "won", "lost"
_PAID = ("payout", "profit", "multiplier")
_FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "y", "w", "win", "won"), WON),
    **dict.fromkeys(("0", "false", "no", "n", "l", "lose", "loss", "lost"), LOST),
}
_UNSETTLED = ("pend", "refund", "free", "void", "cancel", "active", "open", "progress", "rollback")
_MONEY_WORDS = {
    "win",
    "won",
    "winning",
    "pay",
    "payout",
    "paid",
    "return",
    "profit",
    "net",
    "prize",
}


def is_unsettled(status: str) -> bool:
    """True for a bet that was not played for its stake to the end: pending, refunded or free."""
    return any(word.startswith(_UNSETTLED) for word in words_of(status))


def read_money(block: Block, mark: str | None, unused: Mapping[str, int]) -> dict[str, Any]:
    """The columns of a `History` that are about money. `unused` has the columns of no field."""
    rows, places = len(block), dict(block.places)
    statuses = block.column(places["status"]).coded() if "status" in places else None
    for field in ("payout", "profit"):
        # "Won" and "Win/Loss" may say whether, and not how much.
        if field in places and _is_flag(block, places[field]):
            flags = block.column(places.pop(field)).coded()
            statuses = statuses or flags.map(lambda flag: _FLAGS.get(str(flag).strip().lower(), ""))
    cells = {
        field: np.ascontiguousarray(block.column(places[field]).padded())
        for field in AMOUNT_COLUMNS
        if field in places
    }
    status = _with_flagged(block, unused, (statuses or Coded.repeat("", rows)).map(_status))
    if cells.keys().isdisjoint(_PAID) and LOST in status.values:
        # With no amounts, the record still claims which bets lost.
        cells["multiplier"] = np.where(status.array(LOST.__eq__, bool), b"0", b"")
    amounts = {
        AMOUNT_COLUMNS[field]: read_amounts(
            own, mark, signed=field == "profit", is_multiplier=field == "multiplier"
        )
        for field, own in cells.items()
    }
    problems = _in_other_units(block, cells) or _unread_money(block, mark, unused, cells)
    currencies = block.cells("currency")
    return {
        **dict.fromkeys(AMOUNT_COLUMNS.values()),
        **amounts,
        "statuses": status,
        "currencies": (currencies.coded() if currencies else Coded.repeat("", rows)).map(_tidy),
        "money_problems": problems or Coded.repeat("", rows),
    }


def _tidy(cell: Claim) -> str:
    return str(cell).strip().lower()


def _status(cell: Claim) -> str:
    text = _tidy(cell)
    return _FLAGS.get(text, text) if text.isalpha() and text not in ("true", "false") else text


def _is_flag(block: Block, place: int) -> bool:
    if not words_of(block.headers[place]) <= {"win", "won", "los"}:
        return False
    return set(map(_tidy, block.column(place).coded().values)) <= {"", *_FLAGS}


def _with_flagged(block: Block, unused: Mapping[str, int], statuses: Coded[str]) -> Coded[str]:
    """A column such as `Refunded` or `Free bet` gives its name as the status where it says yes."""
    for header, place in unused.items():
        if is_unsettled(header) and set(map(_tidy, block.sample(place))) <= {"", *_FLAGS}:
            flagged = (
                block.column(place).coded().array(lambda cell: _FLAGS.get(_tidy(cell)) == WON, bool)
            )
            codes = np.where(flagged, len(statuses.values), statuses.codes)
            statuses = Coded([*statuses.values, _tidy(header)], codes)
    return statuses


def _in_other_units(block: Block, cells: Mapping[str, Array]) -> Coded[str] | None:
    field = next((field for field in ("payout", "profit") if field in cells), None)
    if field is None or "stake" not in cells:
        return None
    problem = f"{shown(block.header(field))} is not in the unit of the stake"
    if len({unit_of(block.header("stake")), unit_of(block.header(field))} - {""}) > 1:
        return Coded.repeat(problem, len(block))
    if not any(cell.strip("0123456789.,") for cell in block.sample(block.places["stake"])):
        return None
    staked, paid = units_of(cells["stake"]), units_of(cells[field])
    return Coded(
        ["", problem], ((staked != paid) & (staked != b"") & (paid != b"")).astype(np.int32)
    )


def _unread_money(
    block: Block, mark: str | None, unused: Mapping[str, int], cells: Mapping[str, Array]
) -> Coded[str] | None:
    """With no payout found, a column that looks like one must not pass for no money at all."""
    if not cells.keys().isdisjoint(_PAID):
        return None
    for header, place in unused.items():
        texts = [cell.encode(errors="replace") for cell in block.sample(place) if cell.strip()]
        values = read_amounts(np.array(texts or [b""]), mark, signed=True).values
        if np.isnan(values).any():
            continue
        # A bet that loses returns nothing, which a count of rows does once at most.
        has_losses = (values <= 0).sum() > 1 and ("stake" in cells or (values % 1).any())
        if has_losses or words_of(header) & _MONEY_WORDS:
            problem = (
                f"the column {shown(header)} may hold what was paid, but its name is not known; "
                "name it with --column payout=HEADER or --column profit=HEADER"
            )
            return Coded.repeat(problem, len(block))
    return None
