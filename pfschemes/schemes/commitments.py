"""Hashes many texts under a scheme's commitment rule, to join seeds to their commitments."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes._util.row_errors import RowError
from pfschemes.batches import Batch
from pfschemes.errors import PfschemesError
from pfschemes.schemes.scheme import Scheme


def commitments_of(
    scheme: Scheme, seeds: Iterable[str], params: Mapping[str, Any]
) -> dict[str, str | RowError]:
    """Each distinct seed with its commitment, or with the reason why it has none.

    On a chain, a seed's commitment is the previous round's hash.
    """
    distinct = list(dict.fromkeys(seeds))
    if not distinct:
        return {}
    batch = Batch(len(distinct), Coded(distinct, np.arange(len(distinct))), params=params)
    try:
        hashes, errors = scheme.commitments(batch)
    except PfschemesError as error:
        return dict.fromkeys(distinct, RowError(type(error), str(error)))
    found: dict[str, str | RowError] = dict(zip(distinct, hashes, strict=True))
    for failure, rows in errors.items():
        found.update((distinct[row], failure) for row in rows.tolist())
    return found
