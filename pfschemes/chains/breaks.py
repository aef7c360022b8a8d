"""The evidence that a hash is not its game's. Each function gives the rows that it convicts."""

import numpy as np

from pfschemes._util.columns import Array, groups
from pfschemes.chains.known import ENDLESS, KnownChain
from pfschemes.chains.placing import Placing


def not_the_known_hash(placing: Placing, chain: KnownChain) -> Array:
    """Rows at a game number for which the chain has another hash."""
    rounds, on_chain = placing.rounds, placing.on(chain)
    if chain.anchor.game is None:
        return np.zeros(len(rounds), bool)
    claimed = rounds.game - chain.anchor.game
    top = max(chain.checkpoints.links, placing.steps[on_chain].max(initial=0))
    known = rounds.numbered & chain.covers(claimed) & (claimed <= top) & placing.allows_salt(chain)
    right = rounds.numbered & on_chain & (claimed == placing.steps)
    # A hash of the chain under a wrong number may only be counted from elsewhere, and a stray one
    # may be another era's. Rounds next to it that are numbered rightly rule out both.
    among_right = (claimed >= claimed[right].min(initial=ENDLESS) - 1) & (
        claimed <= claimed[right].max(initial=-ENDLESS) + 1
    )
    links, spacing = chain.checkpoints.links, chain.checkpoints.spacing
    to_landmark = np.where(claimed >= links, claimed - links, claimed % spacing)
    missed = placing.survey.searched[rounds.node] >= to_landmark
    stray = ~placing.placed & missed & (placing.exhausted | among_right)
    result: Array = known & (stray | (on_chain & ~right & among_right))
    return result


def between_linked_games(placing: Placing) -> Array:
    """Rows that fail to link, where games with a lower and a higher number link to each other."""
    rounds, survey = placing.rounds, placing.survey
    found = np.zeros(len(rounds), bool)
    numbered = np.flatnonzero(rounds.numbered)
    # Rounds under different salts are different series, even if their numbers overlap.
    for _, places in groups(rounds.salt.codes[numbered]):
        if len(places) >= 3:
            rows = numbered[places]
            nodes = rounds.node[rows]
            found[rows] = _enclosed(survey.piece[nodes], survey.height[nodes], rounds.game[rows])
    result: Array = found & (survey.searched[rounds.node] >= placing.bridge)
    return result


def _enclosed(piece: Array, height: Array, game: Array) -> Array:
    """A strand is rows whose numbers keep step with one piece of chain. Which lie inside another?

    A strand of several games must fit in a gap of the other: two that overlap are two series.
    """
    offset = game - height
    order = np.lexsort((game, offset, piece))
    piece, offset, game = piece[order], offset[order], game[order]
    goes_on = (piece[1:] == piece[:-1]) & (offset[1:] == offset[:-1])
    starts = np.flatnonzero(np.r_[True, ~goes_on])
    sizes = np.diff(np.r_[starts, len(game)])
    low, high = game[starts], game[starts + sizes - 1]
    gaps = np.flatnonzero(goes_on & (np.diff(game) > 1))
    inside = _within(low, high, game[gaps], game[gaps + 1])
    inside |= (low == high) & _within(low, high, low, high)
    result = np.empty(len(game), bool)
    result[order] = np.repeat(inside, sizes)
    return result


def _within(low: Array, high: Array, starts: Array, ends: Array) -> Array:
    """For each range, whether some span starts before it and ends after it."""
    order = np.argsort(starts)
    furthest = np.r_[-ENDLESS, np.maximum.accumulate(ends[order])]
    result: Array = furthest[np.searchsorted(starts[order], low)] > high
    return result


def between_linked_rows(placing: Placing) -> Array:
    """The same for rows with no game number, where the file is evidently in the order of play."""
    rounds, survey = placing.rounds, placing.survey
    count = len(rounds.numbers)
    joined = np.flatnonzero(~survey.alone[:count])
    apart, rise = np.diff(joined), np.diff(survey.height[joined])
    # 1 or -1 where two successive joined hashes are as far apart on the chain as in the file.
    direction = np.sign(rise) * ((np.diff(survey.piece[joined]) == 0) & (np.abs(rise) == apart))
    padded = np.r_[0, direction, 0]
    ordered = (direction != 0) & ((direction == padded[:-2]) | (direction == padded[2:]))
    upper = np.where(rise > 0, joined[1:], joined[:-1])
    # If the upper hash links to a row elsewhere, the strays stand in for no game.
    holes = np.flatnonzero(ordered & (apart > 1) & ~survey.linked[upper])
    found, searched = np.zeros(count, bool), survey.searched
    for start, end in zip(joined[holes] + 1, joined[holes + 1], strict=True):
        found[start:end] = searched[start:end] > end - start
    result: Array = found[rounds.node] & ~rounds.numbered & ~placing.placed
    return result
