"""What is known of a game's outcome before simulating it, and so what a simulation should count."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.analysis.draws import Sample
from pfschemes.analysis.evenness import Evenness, of_piled_up, uniform_path_to, without_rare_ends
from pfschemes.analysis.graph import Node, NotCountableError, apply, band_index, ordered
from pfschemes.analysis.tallies import MOST_ITEMS, DealTally, OutcomeCells, as_array
from pfschemes.analysis.tracing import Distribution, Model, Trace
from pfschemes.batches import Outcomes
from pfschemes.formula.values import Value
from pfschemes.schemes.scheme import Params

# An outcome with more values than this in the preview, unless even, is counted in ranges.
_FEW_VALUES = 150


@dataclass
class Outline:
    """`cells` are for the outcome, or for the first item of a list."""

    cells: OutcomeCells
    # Roughly each cell's chance.
    shares: Array
    # The cells' exact chances; or, in `obstacle`, why these are not known.
    counted: Distribution | None = None
    obstacle: str | None = None
    # None stands for a set of values too large to count.
    evenness: list[Evenness | None] = field(default_factory=list)
    span: tuple[float, float] | None = None
    # For a list that should be a fair deal: the tally for a simulation to fill.
    deal: DealTally | None = None
    # True if only the look of the outcomes says that they are meant to be a fair deal.
    deal_presumed: bool = False
    # Likewise, that they are meant to be a fair die.
    die_presumed: bool = False

    @property
    def has_standard(self) -> bool:
        """True if we know how often each outcome should come."""
        return self.cells.fair is not None or self.cells.presumed_even or self.deal is not None


def outline(model: Model, params: Params, preview: Outcomes) -> Outline:
    columns = preview.value if preview.is_list else [preview.value]
    sample = as_array(columns[0])
    result = Outline(*_from_sample(sample, even=False))
    trace = None
    try:
        trace = model.trace(params)
        result.evenness = list(trace.evenness())
        if not isinstance(trace.outcome, Sample):
            _count(result, trace, trace.items[0], sample)
    except NotCountableError as error:
        result.obstacle = str(error)
    if preview.is_list:
        _plan_deal(result, trace, list(map(as_array, columns)), model.scheme.unordered)
    elif result.cells.fair is None and (faces := OutcomeCells.of_a_die(sample)):
        result.cells, result.shares = faces, np.full(len(faces), 1 / len(faces))
    return result


def _from_sample(sample: Array, even: bool) -> tuple[OutcomeCells, Array]:
    cells = OutcomeCells.spanning(sample, even)
    if sample.dtype == object:
        counts = np.array(list(map(Counter(sample.tolist()).__getitem__, cells.starts)))
    else:
        counts = np.bincount(cells.index(sample), minlength=len(cells))
    return cells, counts / len(sample)


def _count(result: Outline, trace: Trace, value: Value, sample: Array) -> None:
    """Fill in the distribution: by value if that can be done, and else by range."""
    even = uniform_path_to(value) is not None
    counted = None
    if sample.dtype == object:
        counted = trace.distribution(value)
    elif None not in result.evenness if even else _is_worth_listing(sample):
        with suppress(NotCountableError):
            counted = trace.distribution(value)
    if counted and counted.exact and not even and sample.dtype != object:
        piled_up = of_piled_up(*without_rare_ends(counted.values, counted.chances))
        if piled_up and not trace.only_chooses(value):
            result.evenness.append(piled_up)
            even = result.die_presumed = True
    if counted:
        result.cells = OutcomeCells(counted.values)
    if even and sample.dtype != object:
        listed = counted and without_rare_ends(counted.values, counted.chances)
        values = listed[0] if listed else np.sort(sample)
        result.span = (float(values[0]), float(values[-1]))
    if counted is None and (implied := trace.implied()) and np.isin(sample, implied.values).all():
        result.cells = OutcomeCells(implied.values, fair=implied.chances)
        result.shares = implied.chances
        raise NotCountableError("it takes a modulus of too many different values")
    if counted is None:
        result.cells, result.shares = _from_sample(sample, even)
        counted = _by_range(trace, value, result.cells)
    if counted.exact:
        result.counted = counted
    else:
        result.obstacle = counted.obstacle
    # Reads may be meant to overlap. Then only a uniform or a chosen outcome has a fair form.
    if not (counted.exact or even or trace.only_chooses(value)):
        result.cells, result.shares = _from_sample(sample, even)
        return
    biased = any(found and found.biased for found in result.evenness)
    uneven = even and biased and not result.cells.are_ranges
    result.cells = result.cells.with_fair(np.ones(len(result.cells)) if uneven else counted.chances)
    result.shares = counted.chances


def _is_worth_listing(sample: Array) -> bool:
    """True for few values, or for a die's once the commonest is set aside."""
    values, counts = np.unique(sample, return_counts=True)
    if len(values) <= _FEW_VALUES:
        return True
    stands_out = counts.max() > 4 * np.median(counts) + 4
    return bool(stands_out and OutcomeCells.of_a_die(sample[sample != values[counts.argmax()]]))


def _by_range(trace: Trace, value: Value, cells: OutcomeCells) -> Distribution:
    counted = trace.distribution(apply(band_index, value, cells.starts.tolist()))
    chances = np.bincount(counted.values, counted.chances, minlength=len(cells))
    return Distribution(cells.starts, chances, counted.approximations, counted.relative_error)


def _plan_deal(result: Outline, trace: Trace | None, columns: list[Array], unordered: bool) -> None:
    if len({column.dtype == object for column in columns}) > 1:
        return
    rounds = np.stack(columns, axis=1)
    seen = Counter(rounds.ravel().tolist())
    labels = trace.outcome.labels if trace and isinstance(trace.outcome, Sample) else list(seen)
    if not 1 < len(set(labels)) <= MOST_ITEMS or len(set(map(type, labels))) > 1:
        return
    items = OutcomeCells(np.array(sorted(set(labels)), rounds.dtype))
    places = np.searchsorted(items.starts, rounds)
    in_order = np.sort(places, axis=1)
    distinct = bool((np.diff(in_order, axis=1) != 0).all())
    is_sorted = len(columns) > 1 and bool((in_order == places).all())
    if trace and isinstance(trace.outcome, Sample):
        fair = len(set(Counter(labels).values())) == 1
        distinct, is_sorted = len(items) == len(labels), trace.outcome.is_sorted
        if rounds.dtype == object:
            # In the deck's own order, a card's code is its cell already.
            items = OutcomeCells(np.array(list(dict.fromkeys(labels)), object))
            places = items.index(Coded.of(rounds[:, 0].tolist()))[:, None]
    elif trace and _are_alike_and_apart(trace, items):
        fair, distinct = True, False
    else:
        # Every item must have come up often enough for us to be sure of having seen them all.
        everywhere = all(len(set(column.tolist())) == len(items) for column in columns)
        if trace:
            fair = distinct and everywhere and len(columns) > 2
        else:
            flat = max(seen.values()) < 2 * min(seen.values())
            fair = (everywhere or is_sorted) and (flat or (distinct and len(columns) > 2))
        result.deal_presumed = fair = fair and min(seen.values()) >= 10
    if fair:
        has_order = not is_sorted and not (result.deal_presumed and unordered)
        result.deal = DealTally(items, len(columns), has_order, distinct)
        if result.cells.fair is None:
            result.cells = items
            result.shares = np.bincount(places[:, 0], minlength=len(items)) / len(places)


def _are_alike_and_apart(trace: Trace, items: OutcomeCells) -> bool:
    """True if the items of a list are independent, and each is uniform over the same values."""
    nodes = [item for item in trace.items if isinstance(item, Node)]
    graphs = [ordered([node]) for node in nodes]
    if len(nodes) < len(trace.items) or len(set().union(*graphs)) < sum(map(len, graphs)):
        return False
    with suppress(NotCountableError):
        return all(
            (counted.exact or trace.only_chooses(node))
            and np.array_equal(counted.values, items.starts)
            and np.ptp(counted.chances) * len(items) < 1e-3
            for node, counted in zip(nodes, map(trace.distribution, nodes), strict=True)
        )
    return False
