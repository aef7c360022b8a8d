"""The captures in which auditors record Duel bets: one JSON object with `seeds` and `bets`."""

from decimal import Decimal, InvalidOperation
from typing import Any

from pfschemes import InputError, Record, Records, Source


def read(source: Source) -> Records | None:
    head = source.head
    marked = '"serverSeedHashed"' in head or (
        '"server_seed_hashed"' in head and '"response"' in head
    )
    if not head.lstrip().startswith("{") or not (marked or '"duel-' in head):
        return None
    capture = source.json()
    bets = capture.get("bets") if isinstance(capture, dict) else None
    if not isinstance(bets, list) or not any(
        isinstance(bet, dict) and "response" in bet for bet in bets
    ):
        return None
    # A seed's record may hold the next pair's hash, so only the seeds are taken from them.
    entries = (entry.get("seed") for entry in capture.get("seeds") or () if isinstance(entry, dict))
    seeds = [
        entry["serverSeed"]
        for entry in entries
        if isinstance(entry, dict) and entry.get("serverSeed")
    ]
    return Records((_record(bet, line) for line, bet in source.json_items("bets")), seeds)


def _record(bet: Any, line: int) -> Record:
    if isinstance(bet, InputError):
        return Record({}, line, str(bet))
    try:
        request, response = bet.get("request") or {}, bet["response"]
        fields = {
            "commitment": response.get("server_seed_hashed"),
            "client_seed": response.get("client_seed"),
            "nonce": response.get("nonce"),
            "bet_id": response.get("id"),
            "time": bet.get("at"),
            "stake": response.get("amount_currency"),
            "currency": request.get("currency"),
        }
        game = _game(request, response)
    except (AttributeError, KeyError, TypeError, InvalidOperation):
        return Record({}, line, "the capture has no readable response for this bet")
    if game is None:
        return Record(fields, line, "only Duel's dice and plinko captures have a known layout")
    return Record(fields | game, line)


def _game(request: dict[str, Any], response: dict[str, Any]) -> dict[str, Any] | None:
    if "final_slot" in response:
        return {
            "scheme": "duel/plinko",
            "outcome": response["final_slot"],
            "params": {"rows": response.get("rows") or request.get("rows")},
            "payout": response.get("win_amount"),
        }
    if "result" in response and request.get("bet_type") in ("over", "under"):
        return {
            "scheme": "duel/dice",
            "outcome": _hundredth(response["result"]),
            "target": _hundredth(request.get("target")),
            "condition": request["bet_type"],
            # The edge is given in percent.
            "params": {"edge": _hundredth(response.get("effective_edge"))},
            "payout": response.get("amount_won"),
        }
    return None


def _hundredth(number: str | None) -> str | None:
    return None if number is None else f"{Decimal(number).scaleb(-2):f}"
