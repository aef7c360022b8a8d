"""Puts bets in order by seed pair and nonce, and finds those that share a place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup, in_words
from pfschemes.audit.policy import NONCE, rule_on
from pfschemes.errors import InputError
from pfschemes.histories.history import History, SeedPair, Terms
from pfschemes.schemes.bets import read_condition


class NonceSeries(NamedTuple):
    """A seed pair on one nonce counter. `seed` is the server seed, or else its commitment."""

    counter: str
    seed: str
    client_seed: str
    # False where the seeds are not one player's own, and nonces are not counted up bet by bet.
    counts_nonces: bool

    def __repr__(self) -> str:
        return f"<NonceSeries on {self.counter}>"


@dataclass(frozen=True)
class NonceIndex:
    """`order` has the rows by pair, then nonce; pair `n` has those from `starts[n]` on."""

    pairs: list[NonceSeries]
    order: Array
    starts: Array
    # True at each place in `order` whose row has the same pair and nonce as the one before.
    again: Array

    @property
    def ends(self) -> Array:
        return np.append(self.starts[1:], len(self.order))[: len(self.starts)]

    def ranges(self, history: History) -> Iterator[dict[str, Any]]:
        for pair, start, end in zip(
            self.pairs, self.starts.tolist(), self.ends.tolist(), strict=True
        ):
            if pair.counts_nonces:
                first, last = self.order[start], self.order[end - 1]
                seeds = history.pairs[first]
                yield {
                    "counter": pair.counter,
                    "commitment": seeds.commitment or None,
                    "server_seed": seeds.server_seed or None,
                    "client_seed": seeds.client_seed,
                    "first_nonce": int(history.nonces[first]),
                    "last_nonce": int(history.nonces[last]),
                    "nonces": end - start - int(self.again[start:end].sum()),
                }


def index_nonces(history: History, readable: Array) -> NonceIndex:
    """A row that cannot be checked still takes up its nonce, if that much of it can be read."""
    revealed = {
        pair.commitment: pair.server_seed for pair in history.pairs.values if pair.server_seed
    }
    revealed.pop("", None)

    # A bare list of rounds has no nonces to count, no ids to match and no bets to be lucky.
    bare = (
        not history.ids.any() and np.isnan(history.targets).all() and not any(history.terms.values)
    )
    schemes = {
        name: scheme for name, scheme in history.schemes.items() if not (bare and scheme.chain)
    }

    def pair(seeds: SeedPair) -> NonceSeries | None:
        scheme = schemes.get(seeds.scheme)
        seed = seeds.server_seed or revealed.get(seeds.commitment, seeds.commitment)
        if scheme is None or not seed:
            return None
        counts = "nonce" in scheme.inputs and not scheme.shared_seeds
        return NonceSeries(scheme.nonces.counter, seed, seeds.client_seed, counts)

    pairs = history.pairs.map(pair).merged()
    known = pairs.array(lambda series: series is not None, bool)
    rows = np.flatnonzero(known & (readable | (history.nonces >= 0))).astype(np.int32)
    codes, nonces = pairs.codes[rows], history.nonces[rows]
    if ((codes[1:] < codes[:-1]) | ((codes[1:] == codes[:-1]) & (nonces[1:] < nonces[:-1]))).any():
        order = _order(codes, nonces)
        rows, codes, nonces = rows[order], codes[order], nonces[order]
    same_pair = np.append(False, codes[1:] == codes[:-1])[: len(rows)]
    starts = np.flatnonzero(~same_pair)
    again = same_pair & np.append(False, nonces[1:] == nonces[:-1])[: len(rows)]
    return NonceIndex(
        [series for code in codes[starts].tolist() if (series := pairs.values[code])],
        rows,
        starts,
        again,
    )


def _order(codes: Array, nonces: Array) -> Array:
    span = int(nonces.max()) + 2
    if span * (int(codes.max()) + 1) >= 2**63:
        return np.lexsort((nonces, codes))
    key = codes.astype(np.int64)
    key *= span
    key += nonces
    return np.argsort(key, kind="stable")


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
    ids, part = _ids(history, rows), _parts(history, rows)
    numbers = history.claim_numbers[history.claims.codes[rows]]
    # One export may leave these out, but two of the same bet cannot disagree on them.
    facts = [
        _codes(history.pairs.take(rows), attrgetter("scheme")),
        history.terms.take(rows).compact().array(_side, np.float64),
        *(history.stakes.values[rows], history.payouts.values[rows], history.targets[rows]),
    ]
    content = [
        *facts,
        _codes(history.terms.take(rows), lambda terms: repr(terms).lower().replace(" ", "")),
        np.where(np.isnan(numbers), -1.5 - history.claims.codes[rows], numbers),
    ]
    order = np.lexsort((*content, part, ids, slot))
    rows, places, ids = rows[order], places[order], ids[order]
    same_slot, same_part, same_id = (
        _as_before(slot[order]),
        _as_before(part[order]),
        _as_before(ids),
    )
    named = (ids != b"") & np.roll(ids != b"", 1)
    same_content = np.logical_and.reduce([_as_before(column[order]) for column in content])
    duplicates = rows[same_slot & named & same_id & same_part & same_content]

    counts = np.array([pair.counts_nonces for pair in index.pairs])
    clash = same_slot & counts[np.searchsorted(index.starts, places, side="right") - 1]
    # Two exports may give one bet different kinds of id, but they agree on its time.
    times, files = history.times[rows], history.files.codes[rows]
    one_bet = (times == np.roll(times, 1)) & ~_as_before(files)
    reused = clash & named & ~same_id & ~one_bet
    disagree = np.logical_or.reduce([_contradicts_before(column[order]) for column in facts])
    repeated = clash & same_part & ~reused & (disagree | ~(named & same_id))
    earlier = np.roll(rows, 1)
    found = list(_findings(history, rows[reused], earlier[reused], named=True))
    found += _findings(history, rows[repeated], earlier[repeated], named=False)
    return duplicates, found


def _as_before(values: Array) -> Array:
    before = np.roll(values, 1)
    same: Array = (values == before) | ((values != values) & (before != before))
    same[0] = False
    return same


def _side(terms: Terms) -> float:
    try:
        return read_condition(dict(terms).get("condition", "")) == "over"
    except InputError:
        return np.nan


def _contradicts_before(values: Array) -> Array:
    stated = ~np.isnan(values)
    contradicts: Array = stated & np.roll(stated, 1) & ~_as_before(values)
    return contradicts


def _codes(column: Coded[Any], key: Callable[[Any], Any]) -> Array:
    """A number for each row, the same where `key` of its value is."""
    return column.compact().map(key).merged().codes


def _ids(history: History, rows: Array) -> Array:
    """Ids in a form that can be compared. One that a spreadsheet has rounded counts as none."""
    ids: Array = np.strings.strip(history.ids.take(rows))
    ids[np.strings.find(ids, b"E+") > 0] = b""
    pointed = np.strings.endswith(ids, b".0")
    ids[pointed] = [cell[:-2] for cell in ids[pointed].tolist()]
    return ids


def _parts(history: History, rows: Array) -> Array:
    """What tells apart the records of one bet, such as the spins of a slot."""
    names = {scheme.nonces.part for scheme in history.schemes.values()}
    return _codes(history.terms.take(rows), lambda terms: tuple(p for p in terms if p[0] in names))


def _findings(history: History, rows: Array, others: Array, named: bool) -> Iterator[FindingGroup]:
    # Ids sort as text, so put the row that comes later in the files second.
    rows, others = np.maximum(rows, others), np.minimum(rows, others)
    other_of = dict(zip(rows.tolist(), others.tolist(), strict=True))
    rulings = history.pairs.take(rows).compact().map(lambda pair: rule_on(NONCE, pair.doubts))
    kinds = rulings.map(lambda ruling: ruling.kind if named else "nonce-repeated").merged()

    def describe(row: int) -> dict[str, Any]:
        other = other_of[row]
        place = f"{history.files[other]}:{history.lines[other]}"
        text = f"the same seeds and nonce as {place}"
        if not named:
            text += "; without different bet ids and times, it may be one bet listed twice"
        elif excuse := rule_on(NONCE, history.pairs[row].doubts).doubt:
            text += f", but {in_words(excuse)}"
        else:
            text += f", under another bet id ({history.ids.text(other)})"
        return {
            "message": f"{text}.",
            "other_file": history.files[other],
            "other_line": int(history.lines[other]),
        }

    for code, chosen in groups(kinds.codes):
        for scheme, found in history.by_scheme(np.sort(rows[chosen])):
            summary = (
                f"{counted(len(found), 'bet')} on a seed pair and nonce that another row has too."
            )
            yield FindingGroup.each(kinds.values[code], scheme.id, summary, found, describe)
