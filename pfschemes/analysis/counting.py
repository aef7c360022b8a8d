"""The exact distribution of a node, by variable elimination.

Each draw is swept once. Its results are then combined with the others', one operation at a time,
and a column is summed out as soon as nothing needs it. A sum of 16 coin flips never holds more
than 32 rows.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np

from pfschemes.analysis.graph import Draw, Node, NotCountableError, Step, ordered
from pfschemes.analysis.sweep import TooManyValuesError, sweep
from pfschemes.analysis.tables import Table
from pfschemes.formula.values import is_double

MOST_VALUES = 1_100_000
# A draw that is combined with others may give fewer, since their numbers multiply.
_MOST_VALUES_COMBINED = 20_000


def distribution(root: Node) -> Table:
    """Each value of the node, with its probability."""
    nodes = ordered([root])
    try:
        table = _joint([root], MOST_VALUES if root.only else _MOST_VALUES_COMBINED, nodes)
    except TooManyValuesError as error:
        if root.only:
            raise
        table = _case_by_case(root, error.draw, nodes)
    column = table.columns[root]
    return table.keeping([root], np.isfinite(column)) if is_double(column) else table


def _joint(roots: Sequence[Node], most: int, nodes: list[Node]) -> Table:
    combining = [node for node in ordered(roots) if isinstance(node, Step) and not node.only]
    uses = Counter([*roots, *(child for step in combining for child in step.inputs)])
    results: dict[Draw, list[Node]] = defaultdict(list)
    for node in uses:
        if node.only:
            results[node.only].append(node)
    homes: dict[Node, Table] = {}
    for draw, wanted in results.items():
        homes |= dict.fromkeys(wanted, _swept(draw, wanted, Table(), most, nodes))
    for step in combining:
        table = _product([homes[child] for child in step.inputs])
        table.columns[step], defined = step.compute(table.columns, len(table))
        uses.subtract(step.inputs)
        table = table.keeping([node for node in table.columns if uses[node]], defined)
        homes |= dict.fromkeys(table.columns, table)
    return _product([homes[root] for root in roots])


def _case_by_case(root: Node, draw: Draw, nodes: list[Node]) -> Table:
    """Sweep a draw last, once for each case of the others: a crash point, bust or not."""
    dependent: set[Node] = {draw}
    dependent.update(node for node in nodes if not dependent.isdisjoint(node.inputs))
    others = [child for node in nodes if node in dependent for child in node.inputs]
    cases = _joint([node for node in others if node not in dependent], _MOST_VALUES_COMBINED, nodes)
    return _swept(draw, [root], cases, MOST_VALUES // 4, nodes)


def _swept(draw: Draw, roots: list[Node], given: Table, most: int, nodes: list[Node]) -> Table:
    table, intervals = sweep(draw, roots, given, most)
    if draw.residue and draw.residue in nodes:
        # On an interval, each residue occurs within one of its fair share of times.
        table.error += intervals * draw.residue.size / draw.size
        if table.error > 0.01:
            raise NotCountableError("it uses a short draw both whole and under a modulus")
    return table


def _product(tables: list[Table]) -> Table:
    return reduce(Table.times, {id(table): table for table in tables}.values())
