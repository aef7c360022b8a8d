"""The house's records, and every query of its tables. The caller holds the transaction."""

import json
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from sqlite3 import Cursor
from typing import Any, NamedTuple

from pfschemes.batches import Outcome
from pfschemes.errors import InputError, shown
from pfschemes.house.seeds import Secret

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Commitments(NamedTuple):
    """What to show a player before they choose a client seed."""

    player: str
    commitment: str
    next_commitment: str


class RevealedSeed(NamedTuple):
    player: str
    commitment: str
    server_seed: str
    # Parameters that the commitment hashes with the seed, in the few schemes that have any.
    salts: Mapping[str, str]


class Rotation(NamedTuple):
    """`revealed` is the old seed; `commitment` is that of the seed which is now in play."""

    player: str
    revealed: str
    revealed_commitment: str
    salts: Mapping[str, str]
    commitment: str
    next_commitment: str


class TakenBet(NamedTuple):
    """A stored bet. Amounts are exact decimals, as text."""

    player: str
    bet_id: str | None
    commitment: str
    client_seed: str
    nonce: int
    params: Mapping[str, Any]
    outcome: Outcome
    stake: str | None
    payout: str | None
    currency: str | None
    microseconds: int

    @property
    def time(self) -> datetime:
        return _EPOCH + timedelta(microseconds=self.microseconds)

    def as_dict(self) -> dict[str, Any]:
        """The bet as a record of a history, less its scheme and server seed."""
        fields = {name: value for name, value in self._asdict().items() if value is not None}
        del fields["microseconds"]
        return {**fields, "time": self.time.isoformat(timespec="microseconds")}


_BETS = """
SELECT bets.player, bet_id, commitment, client_seed, nonce, params, outcome, stake, payout,
    currency, time, CASE state WHEN 'revealed' THEN server_seed END,
    CASE state WHEN 'revealed' THEN salts END
FROM seeds JOIN pairs ON seed = seeds.id JOIN bets ON pair = pairs.id
"""
_POSITION = """
SELECT seeds.id, commitment, active_since, pairs.id,
    (SELECT max(nonce) FROM bets WHERE pair = pairs.id)
FROM seeds LEFT JOIN pairs ON seed = seeds.id AND client_seed = ?
WHERE player = ? AND state = 'active'
"""


class Position(NamedTuple):
    """Where a player stands with one client seed. The last two are None before its first bet."""

    seed: int
    commitment: str
    active_since: int
    pair: int | None
    last_nonce: int | None


def now() -> int:
    return time.time_ns() // 1000


def scheme(sql: Cursor) -> tuple[str, str]:
    [(name, rules)] = sql.execute("SELECT name, rules FROM scheme")
    return name, rules


def commitments(sql: Cursor, player: str) -> Commitments | None:
    query = "SELECT state, commitment FROM seeds WHERE player = ? AND state IN ('active', 'next')"
    found = dict(sql.execute(query, (player,)))
    return Commitments(player, found["active"], found["next"]) if found else None


def unknown_player(player: str) -> InputError:
    return InputError(
        f"the player {shown(player)} has not been shown a commitment yet; "
        'call "house open" for them first'
    )


def position(sql: Cursor, player: str, client_seed: str) -> Position:
    row = sql.execute(_POSITION, (client_seed, player)).fetchone()
    if row is None:
        raise unknown_player(player)
    return Position._make(row)


def secret(sql: Cursor, seed: int) -> Secret:
    [row] = sql.execute("SELECT server_seed, salts FROM seeds WHERE id = ?", (seed,))
    return Secret(row[0], json.loads(row[1]))


def add_next_seed(sql: Cursor, player: str, secret: Secret, commitment: str) -> None:
    sql.execute(
        "INSERT INTO seeds (player, state, commitment, server_seed, salts) "
        "VALUES (?, 'next', ?, ?, ?)",
        (player, commitment, secret.seed, json.dumps(secret.salts)),
    )


def advance_seeds(sql: Cursor, player: str) -> None:
    """Reveal the active seed, if there is one, and put the next one in play."""
    # If the clock is set back, the old seed must not seem to have been played after the new one.
    [(latest,)] = sql.execute(
        "SELECT max(coalesce(time, active_since)) FROM seeds LEFT JOIN pairs ON seed = seeds.id "
        "LEFT JOIN bets ON pair = pairs.id WHERE seeds.player = ? AND state = 'active'",
        (player,),
    )
    sql.execute(
        "UPDATE seeds SET state = 'revealed' WHERE player = ? AND state = 'active'", (player,)
    )
    sql.execute(
        "UPDATE seeds SET state = 'active', active_since = ? WHERE player = ? AND state = 'next'",
        (max(now(), (latest or 0) + 1), player),
    )


def revealed_seeds(sql: Cursor, player: str | None, most: int = -1) -> list[RevealedSeed]:
    """The latest first."""
    rows = sql.execute(
        "SELECT player, commitment, server_seed, salts FROM seeds "
        f"WHERE state = 'revealed' AND {_of_player(player)} ORDER BY id DESC LIMIT :most",
        {"player": player, "most": most},
    )
    return [RevealedSeed._make((*row[:3], json.loads(row[3]))) for row in rows]


def client_seeds(sql: Cursor, seed: int, stem: bytes) -> list[str]:
    rows = sql.execute("SELECT client_seed FROM pairs WHERE seed = ? AND stem = ?", (seed, stem))
    return [client_seed for (client_seed,) in rows]


def add_pair(sql: Cursor, seed: int, client_seed: str, stem: bytes) -> int:
    sql.execute("INSERT INTO pairs VALUES (NULL, ?, ?, ?)", (seed, client_seed, stem))
    assert sql.lastrowid is not None
    return sql.lastrowid


def add_bet(sql: Cursor, pair: int, bet: TakenBet, params: str) -> None:
    sql.execute(
        "INSERT INTO bets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(pair, bet.nonce, bet.player, bet.bet_id, bet.microseconds),
            *(params, json.dumps(bet.outcome), bet.stake, bet.payout, bet.currency),
        ),
    )


def bet_by_id(sql: Cursor, player: str, bet_id: str) -> TakenBet | None:
    query = f"{_BETS} WHERE bets.player = ? AND bet_id = ?"
    row = sql.execute(query, (player, bet_id)).fetchone()
    return _bet(row) if row else None


def history(sql: Cursor, player: str | None, pending: bool) -> Iterator[dict[str, Any]]:
    """Bet records in order of time. Those on a revealed seed have it."""
    wanted = f"{_of_player(player)} AND (:pending OR state = 'revealed')"
    query = f"{_BETS} WHERE {wanted} ORDER BY time, pair, nonce"
    for row in sql.execute(query, {"player": player, "pending": pending}):
        record = _bet(row).as_dict()
        server_seed, salts = row[-2:]
        if server_seed is not None:
            record["server_seed"] = server_seed
            record["params"].update(json.loads(salts))
        yield record


def count_pending(sql: Cursor, player: str | None) -> int:
    query = f"SELECT count(*) FROM ({_BETS} WHERE {_of_player(player)} AND state = 'active')"
    [(count,)] = sql.execute(query, {"player": player})
    return int(count)


def _of_player(player: str | None) -> str:
    return "1" if player is None else "seeds.player = :player"


def _bet(row: tuple[Any, ...]) -> TakenBet:
    return TakenBet._make((*row[:5], json.loads(row[5]), json.loads(row[6]), *row[7:11]))
