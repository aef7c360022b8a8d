"""The names under which sites and tools export each field of a bet record."""

import re
from collections.abc import Mapping, Sequence

from pfschemes._util.text import plain_name
from pfschemes.errors import InputError, shown, suggestion

# For each field its names, best first, without regard to case, spaces or punctuation.
_NAMES = {
    "scheme": "scheme schemeid",
    "server_seed": "serverseed revealedserverseed serverseedrevealed serverseedunhashed "
    "unhashedserverseed revealedseed gamehash roundhash hashcontent",
    "commitment": "commitment serverseedhash serverseedhashed hashedserverseed serverhash "
    "serverseedsha256 seedhash hashedseed publichash hash",
    "client_seed": "clientseed playerseed userseed publicseed",
    "nonce": "nonce betnonce",
    "outcome": "outcome roll rolled rollresult luckynumber lucky crashpoint bust bang bangcontent "
    "result",
    "bet_id": "betid iid wagerid id",
    "time": "time timestamp datetime createdat placedat bettime date",
    "game": "game gamenumber gameno gameid round roundnumber roundid rowno gamename",
    "stake": "stake betamount stakeamount wager wageramount staked betsize amount bet",
    "wagered": "wagered totalwagered totalbet",
    "payout": "payout payoutamount winamount amountwon paid paidout winnings returned return "
    "prize won win",
    "profit": "profit netprofit profitloss pnl pl net netwin winloss",
    "multiplier": "payoutmultiplier winmultiplier multiplier multi",
    "status": "status betstatus",
    "next_commitment": "nextcommitment nextserverseedhash nextserverseedhashed nextseedhash "
    "nexthashedserverseed nexthash",
    "pair_bets": "pairbets betsonpair totalbets betsmade",
    "currency": "currency coin",
    "target": "target targetroll targetmultiplier multipliertarget",
    "cashed_out": "cashedout cashedoutat cashout cashoutat stoppedat",
    "condition": "condition overunder direction",
    "site": "site casino",
    "account": "account player username user",
    "params": "params parameters",
}
FIELDS = tuple(_NAMES)
_RANKED = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_FIELDS_OF_A_SEED = ("server_seed", "commitment", "client_seed", "time", "site")
_UNIT = re.compile(r"\(\s*([A-Za-z]{3,5}|[xX\u00d7$\u20ac\u00a3\u00a5\u20bf])\s*\)")
# Often what a bet paid or aimed at, and not its result.
UNSURE_OUTCOME = "multiplier"
# Also what a transaction, or a bet's own digest, is called.
UNSURE_COMMITMENT = "hash"


def is_known(header: str) -> bool:
    return _lookup(header) is not None


def describes_seed(header: str) -> bool:
    """True for a column that a table of seeds, with no bets in it, would have."""
    field, _ = _lookup(header) or ("", 0)
    return not header.strip() or field in _FIELDS_OF_A_SEED


def unit_of(header: str) -> str:
    """The "btc" of "Stake (BTC)"; empty if there is none."""
    found = _UNIT.search(header)
    return found[1].lower().replace("\u00d7", "x") if found else ""


def _lookup(header: str) -> tuple[str, int] | None:
    return _RANKED.get(plain_name(header)) or _RANKED.get(bare_name(header))


def bare_name(header: str) -> str:
    # "Server Seed (Hashed)" is a name of its own, while "Stake (BTC)" only adds a unit.
    return plain_name(re.sub(r"\((?![^)]*(hash|sha|next|prev))[^)]*\)", "", header.casefold()))


def match_columns(headers: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each field. `chosen` gives the header for a field or parameter outright.

    A column that is no field goes by its plain name, under which a parameter may find it.
    """
    plain = [plain_name(header) for header in headers]
    columns = {}
    for field, header in chosen.items():
        if plain_name(header) in plain:
            exact = header in headers
            place = headers.index(header) if exact else plain.index(plain_name(header))
            columns[field if field in FIELDS else f":{plain_name(field)}"] = place
    taken, ranks = set(columns.values()), dict.fromkeys(columns, -1)
    for place, header in enumerate(headers):
        columns.setdefault(f":{plain[place]}", place)
        found = None if place in taken else _lookup(header)
        if found is None:
            continue
        field, rank = found
        if rank == ranks.get(field):
            raise InputError(
                f"two columns could be the {field}: {shown(headers[columns[field]])} and "
                f"{shown(header)}; rename one"
            )
        if rank < ranks.get(field, len(_RANKED)):
            columns[field], ranks[field] = place, rank
    _settle_second_meanings(columns, headers, chosen)
    return columns


def _settle_second_meanings(
    columns: dict[str, int], headers: Sequence[str], chosen: Mapping[str, str]
) -> None:
    """Some names stand for one field beside a column of another, and for that other one alone."""
    if "multiplier" in columns and "outcome" not in columns and "multiplier" not in chosen:
        plain = (
            place for place, header in enumerate(headers) if bare_name(header) == UNSURE_OUTCOME
        )
        if (place := next(plain, None)) is not None:
            columns["outcome"] = place
        if columns["multiplier"] == place:
            del columns["multiplier"]
    if "payout" in columns and unit_of(headers[columns["payout"]]) == "x":
        columns.setdefault("multiplier", columns.pop("payout"))
    if "wagered" in columns and "stake" not in columns:
        columns["stake"] = columns.pop("wagered")


def words_of(header: str) -> set[str]:
    """The words of `Mines Count`, `mines_count` or `minesCount`, each without a plural s."""
    words = re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", header)
    return {word.casefold().removesuffix("s") for word in words}


def check_chosen(chosen: Mapping[str, str], headers: set[str], parameters: set[str]) -> None:
    """Refuse a `--column` that names no field, or a header that no file has."""
    plain = set(map(plain_name, headers))
    for field, header in chosen.items():
        if field not in FIELDS and field not in parameters:
            hint = suggestion(field, [*FIELDS, *parameters])
            raise InputError(f"--column: {shown(field)} is no field or parameter{hint}")
        if plain_name(header) not in plain:
            raise InputError(
                f"--column: no file has a column {shown(header)}{suggestion(header, headers)}"
            )
