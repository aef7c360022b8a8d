"""DiceBot 3's `DiceBot.db`, opened read-only."""

from collections.abc import Iterator
from contextlib import closing
from decimal import ROUND_FLOOR, Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any, NamedTuple

from pfschemes import InputError, Record, Records, Source

if TYPE_CHECKING:
    import sqlite3

_DOUBT = "DiceBot saves seeds, hashes and nonces as best it can, and sometimes wrongly"
_BETS = (
    "SELECT betid, date, stake, profit, chance, high, lucky, hash, nonce, uid, Client, site "
    "FROM bet ORDER BY rowid"
)
_SATOSHI = Decimal("1e-8")


class Site(NamedTuple):
    scheme: str
    # The highest roll on DiceBot's scale of 0 to 100, written with all the site's places.
    top: str = "99.99"
    # What turns that scale into the scheme's.
    scale: int = 1


_SITES = {
    "primedice": Site("primedice/dice-legacy"),
    "justdice": Site("just-dice/dice", "99.9999"),
    "bitsler": Site("bitsler/dice"),
    "wolfbet": Site("wolfbet/dice"),
    "duckdice": Site("duckdice/dice", "99.99", 100),
    "windice": Site("windice/dice"),
    "bitvest": Site("bitvest/dice", "99.9999"),
    "cryptogames": Site("cryptogames/dice", "99.999"),
    "freebitcoin": Site("freebitcoin/roll", "100.00", 100),
    "yolodice": Site("yolodice/dice", "99.9999", 10_000),
    "betking": Site("betking/dice", "99.9999"),
    "999dice": Site("999dice/dice", "99.9999", 10_000),
    "stake": Site("stake/dice", "100.00"),
}


def read(source: Source) -> Records | None:
    if not source.head_bytes.startswith(b"SQLite format 3\0"):
        return None
    import sqlite3

    try:
        with closing(_connect(source)) as database:
            tables = database.execute("SELECT lower(name) FROM sqlite_master WHERE type = 'table'")
            if not {("bet",), ("seed",)} <= set(tables):
                return None
            seeds = dict(database.execute("SELECT lower(hash), server FROM seed"))
            database.execute(_BETS)
    except sqlite3.Error as error:
        raise InputError(
            f"{source.name}: not a DiceBot database that can be read: {error}"
        ) from None
    return Records(_records(source, seeds), doubt=_DOUBT)


def _connect(source: Source) -> "sqlite3.Connection":
    import sqlite3

    if source.path:
        database = sqlite3.connect(f"{source.path.resolve().as_uri()}?mode=ro", uri=True)
    else:
        database = sqlite3.connect(":memory:")
        database.deserialize(source.read())
    database.text_factory = lambda data: data.decode(errors="replace")
    return database


def _records(source: Source, seeds: dict[str, str]) -> Iterator[Record]:
    with closing(_connect(source)) as database:
        for number, row in enumerate(database.execute(_BETS), 1):
            try:
                yield _record(row, number, seeds)
            except InvalidOperation:
                yield Record({}, number, "a roll, a chance or an amount is not a number")


def _record(row: tuple[Any, ...], number: int, seeds: dict[str, str]) -> Record:
    bet_id, date, stake, profit, chance, high, lucky, commitment, nonce, account, client, name = row
    site = _SITES.get(str(name).lower())
    if site is None:
        return Record({"bet_id": bet_id}, number, f"DiceBot's site {name} has no scheme here")
    if site.scheme == "bitvest/dice":
        # Its API gives the player's seed with the nonce already appended.
        client = str(client).removesuffix(f"|{nonce}")
    fields = {
        "scheme": site.scheme,
        "commitment": commitment,
        "server_seed": seeds.get(str(commitment).lower()) if commitment else None,
        "client_seed": client,
        "nonce": None if nonce == -1 else nonce,
        "bet_id": bet_id,
        "time": date,
        "account": account,
    }
    # SQLite gives decimal columns as doubles, so each is put back to the places that it had.
    top = Decimal(site.top)
    roll = Decimal(str(lucky)).quantize(top)
    if roll < 0:
        return Record(fields, number, "DiceBot did not record the roll")
    staked = Decimal(str(stake)).quantize(_SATOSHI)
    width = Decimal(str(chance)).quantize(_SATOSHI).quantize(top, ROUND_FLOOR)
    fields |= {
        "outcome": f"{roll * site.scale:f}",
        "condition": "over" if high else "under",
        "target": f"{(top - width if high else width) * site.scale:f}",
        "stake": f"{staked:f}",
        "payout": f"{staked + Decimal(str(profit)).quantize(_SATOSHI):f}",
    }
    return Record(fields, number)
