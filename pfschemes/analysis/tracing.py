"""Unrolls a scheme's formulas into a graph, and counts its outcomes and returns exactly."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis import evenness
from pfschemes.analysis.counting import MOST_VALUES, distribution
from pfschemes.analysis.draws import Rank, ReadTracker, Sample
from pfschemes.analysis.evenness import Evenness, UniformPath
from pfschemes.analysis.graph import (
    Draw,
    Node,
    NotCountableError,
    Step,
    apply,
    band_index,
    conditional,
    nodes_in,
    ordered,
)
from pfschemes.analysis.tallies import as_array
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, limits
from pfschemes.formula.evaluator import Branch, Names, Primitive, Traversal
from pfschemes.formula.functions import lists, numbers, reads
from pfschemes.formula.run import Run
from pfschemes.formula.selection import look_up
from pfschemes.formula.syntax import Formula, Function
from pfschemes.formula.values import Value, is_text
from pfschemes.schemes.mapping import FormulaMapping
from pfschemes.schemes.scheme import Scheme

# A figure counts as exact if all that the counting leaves out can move it by no more than this.
EXACT_WITHIN = 1e-5


@dataclass(frozen=True)
class Distribution:
    """Values in rising order, with their probabilities."""

    values: Array
    chances: Array
    # What the counting leaves out, each with a bound on the probability that it affects.
    approximations: Mapping[str, float] = field(default_factory=dict)
    # How far each probability may be off, as a share of itself, for a `randint` taken as uniform.
    relative_error: float = 0.0

    @property
    def error(self) -> float:
        return sum(self.approximations.values())

    @property
    def exact(self) -> bool:
        return self.error + self.relative_error <= EXACT_WITHIN

    @property
    def obstacle(self) -> str:
        """The main reason why it is not exact."""
        bounds = {**self.approximations, "its randint is not uniform": self.relative_error}
        return max(bounds, key=bounds.__getitem__)


class Choice(Draw):
    """One `randint`, with the distribution that the scheme's formula gives it."""

    def __init__(self, counted: "_Randint") -> None:
        totals = counted.totals
        super().__init__(len(totals) - 1, lambda a, b: (totals[b] - totals[a]).astype(float))
        self.counted = counted


class _Randint(NamedTuple):
    totals: Array
    evenness: Evenness
    error: float


class Model:
    """Makes traces of one scheme, and remembers what they have in common."""

    def __init__(self, scheme: Scheme, digest_bytes: int, uniform_digest: bool) -> None:
        self.scheme, self.digest_bytes, self.uniform_digest = scheme, digest_bytes, uniform_digest
        self.randints: dict[tuple[Any, ...], _Randint] = {}
        # Why nothing can be counted, if that is known from outside the formulas.
        self.obstacle: str | None = None

    def trace(self, params: Mapping[str, Any]) -> "Trace":
        mapping = self.scheme.calculation.formulas
        if mapping is None:
            raise NotCountableError("its outcome comes from a plugin's function")
        if self.obstacle:
            raise NotCountableError(self.obstacle)
        try:
            return Trace(self, mapping, self.scheme.read_params(params))
        except DefinitionError as error:
            raise NotCountableError(str(error)) from None


class Trace:
    """One bet as a graph. A sample can be asked in one way only, so use a trace for one purpose."""

    def __init__(self, model: Model, mapping: FormulaMapping, params: Mapping[str, Any]) -> None:
        calculation = model.scheme.calculation
        endless = "cursor" in calculation.digest.uses and calculation.cursor.step
        digests = limits.DIGESTS if endless else 1
        self._tracker = ReadTracker(8 * model.digest_bytes, digests, calculation.cursor.per_choice)
        self._model, self._mapping = model, mapping
        self._settings = {**model.scheme.constants, **params}
        self.randints: dict[int, Evenness] = {}
        self._unmeasured_choice = False
        names = dict(self._settings)
        for name, step in mapping.steps.items():
            names[name] = self._traced(step, names)
        self.outcome = _flattened(self._traced(mapping.outcome, names))

    def _traced(self, formula: Formula, names: Mapping[str, Value], exact: bool = False) -> Value:
        return Tracer(formula, self._tracker, self._choose, exact).value(formula.tree, names)

    def _choose(self, n: int) -> Value:
        self._tracker.begin_choice()
        result = self._traced(self._mapping.randint, {**self._settings, "n": n})
        if not isinstance(result, Node):
            raise NotCountableError("its randint does not read the digest")
        self._tracker.end_choice(result)
        if n > MOST_VALUES:
            # Too many values to list, so the choice stays in the graph as its formula.
            self._unmeasured_choice |= evenness.uniform_path_to(result) is None
            return result
        settings = sorted(self._mapping.randint.names & self._model.scheme.params.keys())
        key = (n, *(repr(self._settings[name]) for name in settings))
        if key not in self._model.randints:
            self._model.randints[key] = _count_randint(result, n)
        self.randints[n] = self._model.randints[key].evenness
        return Choice(self._model.randints[key])

    @property
    def items(self) -> list[Value]:
        """The outcome's items, or the outcome alone."""
        outcome = expanded(self.outcome)
        return outcome if isinstance(outcome, list) else [outcome]

    def distribution(self, value: Value) -> Distribution:
        if not isinstance(value, Node):
            return Distribution(as_array(value), np.ones(1))
        nodes = ordered([value])
        table = distribution(value)
        approximations = self._tracker.approximations(nodes)
        if not self._model.uniform_digest:
            approximations["it reads its message without hashing it"] = 1.0
        sampled = {choice for node in nodes if isinstance(node, Rank) for choice in node.choices}
        if not all(isinstance(choice, Choice) for choice in sampled):
            raise NotCountableError("it draws from too long a list")
        choices = [node.counted for node in {*nodes, *sampled} if isinstance(node, Choice)]
        if error := table.error + sum(choice.error for choice in choices):
            approximations["it is at times undefined, or uses one draw in two ways"] = error
        spreads = (choice.counted.evenness for choice in sampled)
        relative = np.expm1(
            sum(sorted(max(spread.highest - 1, 1 - spread.lowest) for spread in spreads))
        )
        values = as_array(table.columns[value])
        if values.dtype == object:
            order = np.argsort(values.astype(str), kind="stable")
            values, chances = values[order], table.chances[order]
        else:
            # Fractions and wide integers that differ may be one double.
            values, places = np.unique(values, return_inverse=True)
            chances = np.bincount(places, table.chances)
        return Distribution(values, chances, approximations, float(relative))

    def returns(self, terms: Mapping[str, Any], stake: Value, by_payout: bool) -> Distribution:
        """What a bet brings back for each unit staked."""
        rule = self._model.scheme.bet
        assert rule is not None
        names = {**rule.constants, **terms, "outcome": self.outcome, "stake": stake}
        try:
            if any(isinstance(self._traced(test, names, True), Node) for test in rule.requires):
                raise NotCountableError("its bet rule covers only some outcomes")
            wins = self._traced(rule.wins, names, True)
            if rule.multiplier:
                amount = names["multiplier"] = self._traced(rule.multiplier, names, True)
            if by_payout:
                assert rule.payout is not None
                payout = self._traced(rule.payout, names, True)
                amount = apply(arithmetic.divide, payout, stake, exact=True)
            return self.distribution(apply(conditional, wins, amount, 0, exact=True))
        except DefinitionError as error:
            raise NotCountableError(str(error)) from None

    def evenness(self) -> Iterator[Evenness | None]:
        """Each set of values that should be uniform; None for one that is too large to count."""
        yield from self.randints.values()
        if self._unmeasured_choice:
            yield None
        # A sample is no node, and its choices were measured above.
        results = list(nodes_in(self.outcome))
        for path in evenness.uniform_paths_in(ordered(results), results):
            if path.cuts or path.draw.origin:
                yield self._measured(path, (path.steps or [path.draw])[-1] is self.outcome)

    def _measured(self, path: UniformPath, is_outcome: bool) -> Evenness | None:
        what = "the outcome" if is_outcome else "a scaled draw"
        if not path.cuts and path.draw.origin and path.draw.size > MOST_VALUES:
            return evenness.of_modulus(what, path.draw.origin, path.draw.size)
        with suppress(NotCountableError):
            cut = self.distribution(path.cuts[-1] if path.cuts else path.draw)
            values, chances = evenness.without_rare_ends(cut.values, cut.chances)
            intended = round((values[-1] - values[0]) / path.spacing) + 1 if path.spacing else 0
            if is_outcome:
                later = path.steps[path.steps.index(path.cuts[-1]) + 1 if path.cuts else 0 :]
                values = _through_steps(later, values)
            return evenness.measure(what, values, chances, intended)
        return None

    def implied(self) -> Distribution | None:
        """For an outcome that ends in a modulus which cannot be counted: every residue alike."""
        path = evenness.uniform_path_to(self.outcome)
        for place, step in reversed(list(enumerate(path.steps if path else ()))):
            modulus = step.operands[-1]
            is_modulus = step.primitive is arithmetic.remainder and type(modulus) is int
            if path and is_modulus and modulus < MOST_VALUES:
                values = np.unique(_through_steps(path.steps[place + 1 :], np.arange(modulus)))
                return Distribution(values, np.full(len(values), 1 / max(len(values), 1)))
        return None

    def only_chooses(self, value: Node) -> bool:
        """True if the value comes from `randint`s alone, which are meant to be independent."""
        draws = [node for node in ordered([value]) if isinstance(node, Draw)]
        return all(isinstance(draw, Choice | Rank) for draw in draws)


def _count_randint(result: Node, n: int) -> _Randint:
    table = distribution(result)
    values = np.asarray(table.columns[result], np.int64)
    if values.min() < 0 or values.max() > 2 * MOST_VALUES:
        raise NotCountableError("its randint strays far outside its range")
    chances = np.bincount(values, table.chances, minlength=n)
    # Differences of running totals need more digits than the chances have.
    totals = np.concatenate([[0], np.cumsum(chances, dtype=np.longdouble)])
    found, chances = evenness.without_rare_ends(np.flatnonzero(chances), chances[chances > 0])
    return _Randint(totals, evenness.measure(f"randint({n})", found, chances, n), table.error)


def _through_steps(steps: tuple[Step, ...], values: Array) -> Array:
    """The values after these steps, each of which takes the result of the one before."""
    for step in steps:
        values, _ = step.compute({step.inputs[0]: values}, len(values))
    return values


def _flattened(outcome: Value) -> Value:
    if not isinstance(outcome, list):
        return outcome
    parts = [_flattened(expanded(item)) for item in outcome]
    return [item for part in parts for item in (part if isinstance(part, list) else [part])]


class Tracer(Traversal):
    """Walks a formula with nodes of a graph where the evaluator has columns.

    `randint` stands for the scheme's own. A bet rule is traced with `exact`.
    """

    def __init__(
        self, formula: Formula, tracker: ReadTracker, randint: Callable[[int], Value], exact: bool
    ) -> None:
        super().__init__(formula)
        self._tracker, self._random_index, self._exact = tracker, randint, exact

    def apply(self, primitive: Primitive, *operands: Value) -> Value:
        if primitive is arithmetic.add:
            return self._add(*operands)
        if primitive is arithmetic.remainder:
            return self._remainder(*operands)
        if primitive is arithmetic.contains:
            return self._contains(*operands)
        return self._item(*operands) if primitive is look_up else self._step(primitive, *operands)

    def call(self, function: Function, arguments: list[Value], keywords: Names) -> Value:
        if function.reads:
            return _READS[function.call](self, *map(expanded, arguments), **keywords)
        if not keywords and (result := self._simplified(function.call, arguments)) is not None:
            return result
        return self._step(function.call, *arguments, *keywords.values(), keywords=tuple(keywords))

    def choose(self, test: Value, then: Branch, otherwise: Branch) -> Value:
        if _is_constant(test):
            return then() if arithmetic.truth(test) else otherwise()
        return self._step(conditional, test, then(), otherwise())

    def items(self, value: Value) -> list[Value]:
        return super().items(expanded(value))

    def loop(self, node: ast.ListComp, outermost: Value, names: Names) -> Value:
        # The names are copied because a sample's items may be asked for after they have changed.
        over = partial(super().loop, node, names=dict(names))
        if isinstance(outermost, Sample) and self._only_relabels(node, names):
            return outermost.relabelled(over(outermost.labels), lambda: over(outermost))
        return over(outermost)

    def _only_relabels(self, node: ast.ListComp, names: Names) -> bool:
        """True for a single loop whose body depends on its item and on constants alone."""
        used = {part.id for part in ast.walk(node.elt) if isinstance(part, ast.Name)}
        return (
            len(node.generators) == 1
            and not any(self.functions[name].reads for name in used & self.functions.keys())
            and all(_is_constant(names[name]) for name in used & names.keys())
        )

    def _step(
        self, primitive: Primitive, *operands: Value, keywords: tuple[str, ...] = ()
    ) -> Value:
        return apply(primitive, *map(expanded, operands), exact=self._exact, keywords=keywords)

    def _add(self, a: Value, b: Value) -> Value:
        number = None if self._exact else self._tracker.joined(a, b)
        return number or self._step(arithmetic.add, a, b)

    def _remainder(self, value: Value, modulus: Value) -> Value:
        is_reduced = isinstance(value, Node) and type(modulus) is int and modulus > 0
        residue = self._tracker.modulo(value, modulus) if is_reduced else None
        return residue or self._step(arithmetic.remainder, value, modulus)

    def _contains(self, item: Value, container: Value) -> Value:
        equals_item = partial(self._step, arithmetic.equal, item)
        if isinstance(container, Sample) and _is_constant(item):
            matches = container.total(list(map(equals_item, container.labels)), self._exact)
            return self._step(arithmetic.greater, matches, 0)
        container = expanded(container)
        if isinstance(container, list) and not _is_constant(container):
            return reduce(partial(self._step, _logical_or), map(equals_item, container))
        return self._step(arithmetic.contains, item, container)

    def _item(self, container: Value, key: Value) -> Value:
        container = expanded(container)
        if isinstance(container, list) and isinstance(key, int) and 0 <= key < len(container):
            return container[key]
        if isinstance(container, dict) and isinstance(key, int | str) and str(key) in container:
            return container[str(key)]
        return self._step(look_up, container, key)

    def _simplified(self, function: Primitive, arguments: list[Value]) -> Value:
        """A call rewritten as steps that are easier to count; None if there is no such form."""
        items = arguments[0] if len(arguments) == 1 else arguments
        if function is numbers.abs_:
            return self._step(lists.max_, items, self._step(arithmetic.negate, items))
        if function is lists.band and _is_constant(arguments[0]) and isinstance(arguments[1], Node):
            # Of equal minimums the first row wins.
            first = {row[0]: row[1] for row in reversed(arguments[0])}
            return self._banded(sorted(first), [first[low] for low in sorted(first)], arguments[1])
        if function is lists.len_ and isinstance(items, list | Sample):
            return len(items)
        summary = items.summary(function, self._exact) if isinstance(items, Sample) else None
        if summary is not None:
            return summary
        if function not in (lists.sum_, lists.min_, lists.max_) or _is_constant(items):
            return None
        # Taken two at a time, the items can be summed out one by one.
        if function is lists.sum_:
            return reduce(self._add, expanded(items), 0)
        if any(is_text(node.example) for node in nodes_in(expanded(items))):
            return None
        return reduce(partial(self._step, function), expanded(items))

    def _banded(self, minimums: list[Value], values: list[Value], x: Value) -> Value:
        return self._item(values, self._step(band_index, x, minimums))

    # The functions that read the stream. Their arguments have the language's names.

    def _bits(
        self, n: int, below: Value = None, otherwise: Value = None, at: Value = None
    ) -> Value:
        # `otherwise` matters only if the stream runs out. The tracker bounds the chance of that.
        if not isinstance(below, int | None):
            raise NotCountableError("its limit for rejection is not a constant whole number")
        if at is None:
            return self._tracker.next(n, below)
        return self._tracker.at(n, None if isinstance(at, Node) else at)

    def _fraction(self, n: int = 32, at: Value = None) -> Value:
        return self._step(arithmetic.divide, self._bits(n, at=at), 2**n)

    def _randint(self, n: Value) -> Value:
        if isinstance(n, Node):
            raise NotCountableError("the range of a choice depends on the digest")
        return self._random_index(n)

    def _pick(self, list: Value) -> Value:
        return self._item(list, self._random_index(len(list)))

    def _weighted(self, rows: Value) -> Value:
        rows = [row for row in rows if row[1]]
        *starts, total = accumulate((row[1] for row in rows), initial=0)
        return self._banded(starts, [row[0] for row in rows], self._random_index(total))

    def _draw(self, list: Value, k: int) -> Value:
        return self._sample(list, k, range(len(list), len(list) - k, -1))

    def _shuffle(self, list: Value, k: int | None = None, *, start: str) -> Value:
        k = len(list) if k is None else k
        return self._sample(list, k, range(len(list), len(list) - k if start == "front" else 1, -1))

    def _sample(self, items: list[Value], count: int, ranges: range) -> Value:
        if not _is_constant(items) or any(isinstance(item, list | dict) for item in items):
            raise NotCountableError("it draws from a list that is nested or itself random")
        return Sample.of(items, count, [self._random_index(size) for size in ranges])


_READS: dict[Primitive, Callable[..., Value]] = {
    reads.bits: Tracer._bits,
    reads.fraction: Tracer._fraction,
    reads.randint: Tracer._randint,
    reads.pick: Tracer._pick,
    reads.weighted: Tracer._weighted,
    reads.draw: Tracer._draw,
    reads.shuffle: Tracer._shuffle,
}


def _logical_or(run: Run, a: Value, b: Value) -> Value:
    return conditional(run, a, a, b)


def expanded(value: Value) -> Value:
    """The value with each sample as a list of nodes."""
    if isinstance(value, Sample):
        return value.items()
    if isinstance(value, list) and any(isinstance(item, list | Sample) for item in value):
        return [expanded(item) for item in value]
    return value


def _is_constant(value: Value) -> bool:
    if isinstance(value, list):
        return all(map(_is_constant, value))
    return not isinstance(value, Sample) and next(nodes_in(value), None) is None
