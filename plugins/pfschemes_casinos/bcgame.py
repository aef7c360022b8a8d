"""BC.Game's shuffle, which sorts a list by the rotations of a hash's hex text.

Neighbours in the list get overlapping keys, so one such sort is not a uniform shuffle.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from pfschemes import Bet, BetStream, Outcome, declare


@declare(uses=["tiles", "mines"])
def mines(stream: BetStream, bet: Bet) -> Outcome:
    return _sorted_twice(bet.constants["tiles"], stream)[: bet.params["mines"]]


@declare(uses=["balls"])
def keno(stream: BetStream, bet: Bet) -> Outcome:
    return _sorted_twice(bet.constants["balls"], stream)[:10]


@declare(uses=["deck", "cards"])
def video_poker(stream: BetStream, bet: Bet) -> Outcome:
    deck = bet.constants["deck"]
    text = hashlib.sha512(stream.digest().hex().encode()).hexdigest()
    return _sorted_by(deck, _rotations(text, len(deck)))[: bet.params["cards"]]


@declare(uses=["deck", "cards"])
def baccarat(stream: BetStream, bet: Bet) -> Outcome:
    """Two decks, each keyed by its own hash, are sorted together."""
    deck = bet.constants["deck"]
    keys = [key for text in _two_hashes(stream) for key in _rotations(text, len(deck))]
    return _sorted_by(deck * 2, keys)[: bet.params["cards"]]


def _sorted_twice(items: list[Any], stream: BetStream) -> list[Any]:
    for text in _two_hashes(stream):
        items = _sorted_by(items, _rotations(text, len(items)))
    return items


def _two_hashes(stream: BetStream) -> tuple[str, str]:
    first = hashlib.sha256(stream.digest().hex().encode()).hexdigest()
    return first, hashlib.sha256(first.encode()).hexdigest()


def _rotations(text: str, count: int) -> list[str]:
    twice, size = text * 2, len(text)
    return [twice[start : start + size] for start in range(count)]


def _sorted_by(items: Sequence[Any], keys: Sequence[str]) -> list[Any]:
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]
