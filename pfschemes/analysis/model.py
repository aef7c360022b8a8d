"""What can be counted exactly about a scheme at one setting, if its digest is uniform."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis import evenness
from pfschemes.analysis.cells import as_array
from pfschemes.analysis.counting import MOST_VALUES, distribution
from pfschemes.analysis.evenness import Evenness, Line
from pfschemes.analysis.graph import (
    Draw,
    Node,
    NotCountableError,
    Step,
    apply,
    conditional,
    ordered,
)
from pfschemes.analysis.reads import Reader
from pfschemes.analysis.samples import Rank, Sample
from pfschemes.analysis.tracing import Tracer, spelt_out
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, limits
from pfschemes.formula.syntax import Formula
from pfschemes.formula.values import Value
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
        self._reader = Reader(8 * model.digest_bytes, digests, calculation.cursor.per_choice)
        self._model, self._mapping = model, mapping
        self._settings = {**model.scheme.constants, **params}
        self.randints: dict[int, Evenness] = {}
        self._unmeasured_choice = False
        names = dict(self._settings)
        for name, step in mapping.steps.items():
            names[name] = self._traced(step, names)
        self.outcome = _flattened(self._traced(mapping.outcome, names))

    def _traced(self, formula: Formula, names: Mapping[str, Value], exact: bool = False) -> Value:
        return Tracer(formula, self._reader, self._choose, exact).value(formula.tree, names)

    def _choose(self, n: int) -> Value:
        self._reader.begin_choice()
        result = self._traced(self._mapping.randint, {**self._settings, "n": n})
        if not isinstance(result, Node):
            raise NotCountableError("its randint does not read the digest")
        self._reader.end_choice(result)
        if n > MOST_VALUES:
            # Too many values to list, so the choice stays in the graph as its formula.
            self._unmeasured_choice |= evenness.line_to(result) is None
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
        outcome = spelt_out(self.outcome)
        return outcome if isinstance(outcome, list) else [outcome]

    def distribution(self, value: Value) -> Distribution:
        if not isinstance(value, Node):
            return Distribution(as_array(value), np.ones(1))
        nodes = ordered([value])
        table = distribution(value)
        approximations = self._reader.approximations(nodes)
        if not self._model.uniform_digest:
            approximations["it reads its message without hashing it"] = 1.0
        behind = {it for node in nodes if isinstance(node, Rank) for it in node.choices}
        if not all(isinstance(choice, Choice) for choice in behind):
            raise NotCountableError("it draws from too long a list")
        choices = [node.counted for node in {*nodes, *behind} if isinstance(node, Choice)]
        if error := table.error + sum(choice.error for choice in choices):
            approximations["it is at times undefined, or uses one draw in two ways"] = error
        spreads = (choice.counted.evenness for choice in behind)
        relative = np.expm1(sum(sorted(max(it.highest - 1, 1 - it.lowest) for it in spreads)))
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
            if any(isinstance(self._traced(it, names, True), Node) for it in rule.requires):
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
        results = [it for it in _without_samples(self.outcome) if isinstance(it, Node)]
        for line in evenness.lines_in(ordered(results), results):
            if line.cuts or line.draw.origin:
                yield self._measured(line, (line.steps or [line.draw])[-1] is self.outcome)

    def _measured(self, line: Line, is_outcome: bool) -> Evenness | None:
        what = "the outcome" if is_outcome else "a scaled draw"
        if not line.cuts and line.draw.origin and line.draw.size > MOST_VALUES:
            return evenness.of_modulus(what, line.draw.origin, line.draw.size)
        with suppress(NotCountableError):
            cut = self.distribution(line.cuts[-1] if line.cuts else line.draw)
            values, chances = evenness.without_strays(cut.values, cut.chances)
            intended = round((values[-1] - values[0]) / line.spacing) + 1 if line.spacing else 0
            if is_outcome:
                later = line.steps[line.steps.index(line.cuts[-1]) + 1 if line.cuts else 0 :]
                values = _continued(later, values)
            return evenness.measure(what, values, chances, intended)
        return None

    def implied(self) -> Distribution | None:
        """For an outcome that ends in a modulus which cannot be counted: every residue alike."""
        line = evenness.line_to(self.outcome) if isinstance(self.outcome, Node) else None
        for place, step in reversed(list(enumerate(line.steps if line else ()))):
            modulus = step.operands[-1]
            is_modulus = step.primitive is arithmetic.remainder and type(modulus) is int
            if line and is_modulus and modulus < MOST_VALUES:
                values = np.unique(_continued(line.steps[place + 1 :], np.arange(modulus)))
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
    found, chances = evenness.without_strays(np.flatnonzero(chances), chances[chances > 0])
    return _Randint(totals, evenness.measure(f"randint({n})", found, chances, n), table.error)


def _continued(steps: tuple[Step, ...], values: Array) -> Array:
    """What these steps, each of the one before, make of some values."""
    for step in steps:
        values, _ = step.compute({step.inputs[0]: values}, len(values))
    return values


def _flattened(outcome: Value) -> Value:
    if not isinstance(outcome, list):
        return outcome
    parts = [_flattened(spelt_out(item)) for item in outcome]
    return [item for part in parts for item in (part if isinstance(part, list) else [part])]


def _without_samples(outcome: Value) -> list[Value]:
    return (
        [] if isinstance(outcome, Sample) else outcome if isinstance(outcome, list) else [outcome]
    )
