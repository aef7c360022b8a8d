"""Rows that share a nonce or an id: a bet listed twice, a nonce used twice, a changed record."""

import re
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.text import ROUNDED_NUMBER, counted
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.nonces import NonceIndex
from pfschemes.audit.policy import NONCE, rule_on
from pfschemes.audit.wording import ending
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import InputError
from pfschemes.histories.history import History, SeedPair, Terms
from pfschemes.histories.money import is_unsettled
from pfschemes.histories.numbers import read_counts
from pfschemes.schemes.bets import read_condition
from pfschemes.schemes.compare import claim_items

_ROWS_THAT_SHOW_NUMBERING = 5_000
_LARGEST_ROW_NUMBER = 10**7
# A double holds 15 digits, and a spreadsheet writes zeros for the rest.
_LOST_DIGITS = re.compile(rb"\d{15}0+")
_QUARTER_HOUR, _FURTHEST_ZONES = 900, 26 * 3600


class _Neighbours:
    """Rows in some order, each compared with the one before it."""

    def __init__(self, history: History, rows: Array) -> None:
        self.history, self.rows = history, rows
        self.before = np.roll(rows, 1)

    def same(self, values: Array) -> Array:
        before = np.roll(values, 1)
        same: Array = (values == before) | ((values != values) & (before != before))
        same[:1] = False
        return same

    def contradict(self, columns: list[Array]) -> Array:
        """One export may leave a number out, but two of the same bet cannot disagree on it."""
        stated = (~np.isnan(column) & ~np.isnan(np.roll(column, 1)) for column in columns)
        found: Array = np.any(
            [own & ~self.same(c) for own, c in zip(stated, columns, strict=True)], axis=0
        )
        return found


def _terms(history: History, rows: Array) -> list[Array]:
    """What the player chose, as numbers, with NaN for what a row leaves out."""
    return [
        _codes(history.pairs.take(rows), attrgetter("scheme")),
        history.terms.take(rows).compact().array(_side, np.float64),
        history.stakes.values[rows],
        history.targets[rows],
    ]


def _payments(history: History, rows: Array) -> list[Array]:
    """What the site paid. A bet that is still pending has not been paid yet."""
    settled = ~history.statuses.take(rows).compact().array(is_unsettled, bool)
    forms = history.payouts, history.profits, history.multipliers
    return [np.where(settled, amounts.values[rows], np.nan) for amounts in forms]


def _results(history: History, rows: Array) -> Array:
    numbers = history.claim_numbers[history.claims.codes[rows]]
    lists = _codes(history.claims.take(rows), lambda claim: "".join(claim_items(claim)).casefold())
    return np.where(np.isnan(numbers), -1.5 - lists, numbers)


def find_repeats(
    history: History, index: NonceIndex, readable: Array
) -> tuple[Array, list[FindingGroup]]:
    """The rows that only say again what another says of a bet, and findings for other repeats."""
    places = np.flatnonzero(index.again | np.append(index.again[1:], False)[: len(index.again)])
    slot = np.cumsum(~index.again[places])
    kept = readable[index.order[places]]
    places, slot = places[kept], slot[kept]
    if not len(places):
        return places, []
    rows = index.order[places]
    choices = _codes(history.terms.take(rows), lambda terms: repr(terms).lower().replace(" ", ""))
    content = [*_terms(history, rows), *_payments(history, rows), _results(history, rows), choices]
    content += [history.stops[rows], history.wagered.values[rows]]
    ids, part = real_ids(history, rows), _parts(history, rows)
    order = np.lexsort((ids, history.times[rows], *content, part, slot))
    rows, places, ids = rows[order], places[order], ids[order]
    pair = _Neighbours(history, rows)
    same_slot, same_part = pair.same(slot[order]), pair.same(part[order])
    same_content = np.all([pair.same(column[order]) for column in content], axis=0)
    same_id = pair.same(ids) & (ids != b"")
    unlike_ids, other_ids = _compare_ids(ids, same_slot & ~same_id)
    other_file = ~pair.same(history.files.codes[rows])
    same_time, other_time = _compare_times(history.times[rows], other_file)
    other_terms = pair.contradict(_terms(history, rows))
    disagree = other_terms | pair.contradict(_payments(history, rows))

    # Two exports may give one bet different kinds of id, but they agree on its time.
    no_sign_of_two = np.where(other_file, ~other_ids & ~other_time, ~unlike_ids & same_time)
    one_bet = same_id | (other_file & same_time) | no_sign_of_two
    by_ids = other_ids & (~other_file | other_time | other_terms)
    by_times = other_time & (other_terms | (~other_file & (ids != b"") & (np.roll(ids, 1) != b"")))
    two_bets = ~one_bet & (by_ids | by_times)
    counts = np.array([series.counts_nonces for series in index.pairs])
    clash = same_slot & counts[np.searchsorted(index.starts, places, side="right") - 1]
    reused = clash & two_bets & (same_part | other_ids)
    repeated = clash & same_part & ~reused & ~same_id & (disagree | ~one_bet)
    one_game = pair.same(_terms(history, rows)[0]) & pair.same(choices[order]) & same_part
    results_differ = one_game & ~pair.same(_results(history, rows))
    found = [*_reuse(pair, reused & ~results_differ, None), *_repeats(pair, repeated)]
    found += _reuse(pair, reused & results_differ, doubt(Reason.RESULTS_DIFFER_TOO))
    return rows[same_slot & same_part & same_content & one_bet], found


def _compare_times(times: Array, other_file: Array) -> tuple[Array, Array]:
    """Whether each row's time is surely the one before's, and whether it is surely another."""
    apart = abs(times - np.roll(times, 1))
    # Another export may be in another zone, or leave out the seconds.
    in_zones = abs(apart - np.round(apart / _QUARTER_HOUR) * _QUARTER_HOUR)
    may_be_same = (apart <= _FURTHEST_ZONES) & (in_zones < np.where(other_file, 60, 1))
    return (apart < 1) | (may_be_same & other_file), (apart > 0) & ~may_be_same


def _compare_ids(ids: Array, wanted: Array) -> tuple[Array, Array]:
    """Whether each id is not the one before rewritten, and whether it is also of the same kind."""
    unlike, same_kind = np.zeros((2, len(ids)), bool)
    for place in np.flatnonzero(wanted & (ids != b"") & (np.roll(ids, 1) != b"")).tolist():
        short, long = sorted((_bare(ids[place]), _bare(ids[place - 1])), key=len)
        unlike[place] = short not in long
        same_kind[place] = short.isdigit() == long.isdigit() and len(long) <= len(short) + 2
    return unlike, unlike & same_kind


def _bare(bet_id: bytes) -> bytes:
    return re.sub(rb"[\W_]", b"", bet_id.lower())


def real_ids(history: History, rows: Array) -> Array:
    """Ids in a form that can be compared. A row's number or a rounded id counts as none."""
    ids: Array = np.strings.strip(history.ids.take(rows))
    pointed = np.strings.endswith(ids, b".0")
    ids[pointed] = [cell[:-2] for cell in ids[pointed].tolist()]
    suspect = np.flatnonzero((np.strings.find(ids, b"+") > 0) | np.strings.endswith(ids, b"0"))
    ids[[place for place in suspect.tolist() if _is_rounded(ids[place])]] = b""
    for code, places in groups(history.files.codes[rows]):
        if _numbers_its_rows(history, code):
            ids[places] = b""
    return ids


def _is_rounded(bet_id: bytes) -> bool:
    return bool(
        ROUNDED_NUMBER.fullmatch(bet_id.decode(errors="replace")) or _LOST_DIGITS.fullmatch(bet_id)
    )


def _numbers_its_rows(history: History, file: int) -> bool:
    start = int(np.argmax(history.files.codes == file))
    rows = np.arange(start, min(start + _ROWS_THAT_SHOW_NUMBERING, len(history)))
    numbers = read_counts(history.ids.take(rows[history.files.codes[rows] == file]), ".")
    if numbers.min() < 0 or numbers.max() >= _LARGEST_ROW_NUMBER:
        return False
    return bool(
        numbers.max() <= 1 or 2 * (abs(np.diff(numbers)) == 1).sum() >= max(len(numbers), 2)
    )


def changed_records(history: History, rows: Array) -> Iterator[FindingGroup]:
    """Bets that are listed under one id with two contents."""
    if not history.ids.any():
        return
    prints = history.ids.fingerprints()[rows]
    ordered = np.sort(prints)
    again = ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)]
    if not len(rows := rows[np.isin(prints, again)] if len(again) else rows[:0]):
        return
    ids = real_ids(history, rows)
    owner = _codes(history.pairs.take(rows), attrgetter("scheme", "account"))
    order = np.lexsort((rows, ids, _parts(history, rows), owner))
    rows, ids, pairs = rows[order], ids[order], history.pairs.take(rows[order]).compact()
    pair = _Neighbours(history, rows)
    same_id = (
        pair.same(ids) & (ids != b"") & pair.same(owner[order]) & pair.same(_parts(history, rows))
    )
    seeds = [_stated(pairs, field) for field in ("commitment", "server_seed", "client_seed")]
    nonces = np.where(history.nonces[rows] >= 0, history.nonces[rows], np.nan)
    changed = pair.contradict([*seeds, nonces, _results(history, rows)])
    # Where all players bet on one round, the id may be the round's and not the bet's.
    own = pairs.array(lambda seeds: not history.schemes[seeds.scheme].shared_seeds, bool)
    changed |= own & pair.contradict([*_terms(history, rows), *_payments(history, rows)])
    changed &= same_id
    # An id that many bets of one file share is something else, such as the player's.
    in_one_file = changed & pair.same(history.files.codes[rows])
    if in_one_file.sum() > 3 and (in_one_file & np.roll(in_one_file, 1)).any():
        changed &= ~in_one_file
    summary = "{} listed twice under one id, with other seeds, terms, results or payouts."
    fact = "the bet with this id is different at {}. Keep both, and ask the site which is true."
    yield from _findings(pair, changed, "record-changed", summary, fact)


def _stated(pairs: Coded[SeedPair], field: str) -> Array:
    codes = _codes(pairs, attrgetter(field))
    return np.where(pairs.array(lambda pair: bool(getattr(pair, field)), bool), codes, np.nan)


def _side(terms: Terms) -> float:
    try:
        return read_condition(dict(terms).get("condition", "")) == "over"
    except InputError:
        return np.nan


def _codes(column: Coded[Any], key: Callable[[Any], Any]) -> Array:
    """A number for each row, the same where `key` of its value is."""
    return column.compact().map(key).merged().codes


def _parts(history: History, rows: Array) -> Array:
    """What tells apart the records of one bet, such as the spins of a slot."""
    names = {scheme.nonces.part for scheme in history.schemes.values()}
    return _codes(
        history.terms.take(rows), lambda terms: tuple(term for term in terms if term[0] in names)
    )


_SAME_NONCE = "{} on a seed pair and nonce that another row has too."


def _reuse(pair: _Neighbours, chosen: Array, noted: Doubt | None) -> Iterator[FindingGroup]:
    pairs = pair.history.pairs.take(pair.rows).compact()
    rulings = pairs.map(lambda seeds: rule_on(NONCE, [noted, *seeds.doubts])).merged()
    for code in np.unique(rulings.codes[chosen]).tolist():
        kind, excuse = rulings.values[code]
        but = ending(excuse).replace("{", "{{").replace("}", "}}")
        fact = f"this is another bet than {{}}, on the same seeds and nonce{but}"
        yield from _findings(pair, chosen & (rulings.codes == code), kind, _SAME_NONCE, fact)


def _repeats(pair: _Neighbours, chosen: Array) -> Iterator[FindingGroup]:
    fact = (
        "the same seeds and nonce as {}. Nothing shows whether it is one bet listed twice, or two."
    )
    return _findings(pair, chosen, "nonce-repeated", _SAME_NONCE, fact)


def _findings(
    pair: _Neighbours, chosen: Array, kind: str, summary: str, fact: str
) -> Iterator[FindingGroup]:
    """A finding at the later of each two rows. `fact` has a place for where the earlier one is."""
    history, both = pair.history, (pair.rows[chosen], pair.before[chosen])
    other_of = dict(zip(np.maximum(*both).tolist(), np.minimum(*both).tolist(), strict=True))

    def describe(row: int) -> dict[str, Any]:
        other = other_of[row]
        file, line = history.files[other], int(history.lines[other])
        return {
            "message": fact.format(f"{file}:{line}"),
            "other_file": file,
            "other_line": line,
            "other_bet_id": history.ids.text(other),
        }

    for scheme, rows in history.by_scheme(np.array(sorted(other_of), np.int64)):
        yield FindingGroup.each(
            kind, scheme.id, summary.format(counted(len(rows), "bet")), rows, describe
        )
