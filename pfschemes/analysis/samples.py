"""What `draw` and `shuffle` give when `randint` is uniform: a uniformly random sample.

Listing all samples is hopeless (mines has up to 25! of them), but a bet asks only which of a few
items are in one. Each answer is one small draw, given the earlier answers, as in Knuth's
selection sampling. The model checks `randint` apart, and bounds what its bias can change.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce

from pfschemes.analysis.graph import Draw, NotCountableError, apply, conditional
from pfschemes.formula import arithmetic
from pfschemes.formula.functions import lists
from pfschemes.formula.run import Run
from pfschemes.formula.selection import look_up
from pfschemes.formula.traversal import Primitive
from pfschemes.formula.values import Value, is_double

_MOST_TURNS = 60


class Rank(Draw):
    """A uniform draw that stands in for some `choices` of the scheme's own."""

    def __init__(self, size: int, choices: list[Value]) -> None:
        super().__init__(size)
        self.choices = choices


@dataclass
class _Selection:
    """Which `count` of `size` places were chosen: asked place by place, or turn by turn."""

    size: int
    count: int
    choices: list[Value]
    found: Value = 0
    answers: dict[int, Value] = field(default_factory=dict)
    turns: list[Value] = field(default_factory=list)

    def includes(self, place: int) -> Value:
        self._refuse_if(self.turns)
        if place not in self.answers:
            rank = Rank(self.size - len(self.answers), self.choices)
            self.answers[place] = apply(_is_chosen, self.found, rank, self.count)
            self.found = apply(arithmetic.add, self.found, self.answers[place])
        return self.answers[place]

    def in_order(self) -> list[Value]:
        self._refuse_if(self.answers)
        if self.count > _MOST_TURNS:
            raise NotCountableError("its draws combine in too many ways to count")
        if not self.turns:
            ranks = [Rank(self.size - turn, self.choices) for turn in range(self.count)]
            put_back = partial(apply, _put_back)
            self.turns = [reduce(put_back, ranks[turn::-1]) for turn in range(self.count)]
        return self.turns

    @staticmethod
    def _refuse_if(asked_otherwise: object) -> None:
        if asked_otherwise:
            raise NotCountableError("it depends on both the order and the content of a draw")


# Each of these is one step of the graph, so that counting holds no column for its parts.


def _is_chosen(run: Run, found: Value, rank: Value, count: int) -> Value:
    return arithmetic.less(run, arithmetic.add(run, found, rank), count)


def _put_back(run: Run, place: Value, removed: Value) -> Value:
    return arithmetic.add(run, place, arithmetic.greater_or_equal(run, place, removed))


def _add_if_chosen(run: Run, total: Value, chosen: Value, weight: Value) -> Value:
    return arithmetic.add(run, total, arithmetic.multiply(run, chosen, weight))


def _replace_if_chosen(run: Run, best: Value, label: Value, chosen: Value) -> Value:
    return conditional(run, chosen, label, best)


@dataclass(frozen=True)
class Sample:
    """Some of the constant `labels`. `items()` spells them out in order, which is dear."""

    labels: list[Value]
    selection: _Selection
    items: Callable[[], list[Value]]
    is_sorted: bool = False

    @staticmethod
    def of(labels: list[Value], count: int, choices: list[Value]) -> "Sample":
        chosen = _Selection(len(labels), count, choices)
        return Sample(
            labels, chosen, lambda: [apply(look_up, labels, it) for it in chosen.in_order()]
        )

    def __len__(self) -> int:
        return self.selection.count

    def relabelled(self, labels: list[Value], items: Callable[[], list[Value]]) -> Value:
        nested = any(isinstance(label, list | dict) for label in labels)
        return items() if nested else replace(self, labels=labels, items=items)

    def summary(self, function: Primitive, exact: bool) -> Value:
        """A function for which the order is of no account; None for any other."""
        if function is lists.sorted_:
            return replace(self, items=lambda: apply(function, self.items()), is_sorted=True)
        # A sum of doubles does depend on the order.
        if function is lists.sum_ and (exact or not any(map(is_double, self.labels))):
            return self.total(self.labels, exact)
        if function in (lists.min_, lists.max_) and all(
            isinstance(it, int | float) for it in self.labels
        ):
            return self._extreme(function is lists.max_)
        return None

    def total(self, weights: list[Value], exact: bool) -> Value:
        """The sum of the chosen labels' weights."""
        total: Value = 0
        for place, weight in enumerate(weights):
            if weight:
                chosen = self.selection.includes(place)
                total = apply(_add_if_chosen, total, chosen, weight, exact=exact)
        return total

    def _extreme(self, greatest: bool) -> Value:
        places = sorted(range(len(self.labels)), key=self.labels.__getitem__, reverse=not greatest)
        best = self.labels[places[0]]
        for place in places[1:]:
            chosen = self.selection.includes(place)
            best = apply(_replace_if_chosen, best, self.labels[place], chosen)
        return best
