"""Candidate mappings as text, and the means to run thousands of them on the one evaluator."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from string import Template
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.batches import Batch, BetColumns
from pfschemes.errors import DefinitionError, SchemeError, shown
from pfschemes.formula.stream import StreamColumns
from pfschemes.schemes.calculation import Calculation
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.search.commitments import BARE_SCHEME
from pfschemes.search.recipes import ranked

_TRAITS = 256
_LONGEST_DIGEST = 64
_LITERAL = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.])\d+(\.\d+)?(?![\w.])""")


class Form(NamedTuple):
    """A mapping: named steps, then the outcome."""

    outcome: str
    steps: tuple[tuple[str, str], ...] = ()
    rarity: float = 0.0

    def keys(self) -> dict[str, Any]:
        """The mapping as the keys of a scheme."""
        return {**({"steps": dict(self.steps)} if self.steps else {}), "outcome": self.outcome}


def filled(text: str, **values: object) -> str:
    """`text` with these `$names` filled in, and any others left open."""
    return Template(text).safe_substitute(values)


class Choices:
    """The values that each `$name` in a formula may take."""

    def __init__(self, lists: Mapping[str, Sequence[Any]]) -> None:
        self._ranked = {name: ranked(values) for name, values in lists.items()}

    def count(self, *texts: str) -> int:
        return math.prod(len(self._ranked[name]) for name in self._names(texts))

    def expand(self, *texts: str) -> Iterator[tuple[float, list[str]]]:
        """Each way to fill in the texts, with its rarity. A name has one value in all of them."""
        names, templates = self._names(texts), list(map(Template, texts))
        for chosen in product(*(self._ranked[name] for name in names)):
            values = {name: value for name, (_, value) in zip(names, chosen, strict=True)}
            yield sum(it for it, _ in chosen), [it.safe_substitute(values) for it in templates]

    def _names(self, texts: Sequence[str]) -> list[str]:
        return [it for it in Template(" ".join(texts)).get_identifiers() if it in self._ranked]


class Runner:
    """Runs forms on stacked digests. A faulty form gives no outcome, and is kept in `faults`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._shapes: dict[Form, Calculation] = {}
        self._compiled: dict[tuple[Any, ...], tuple[Calculation, dict[str, Any]]] = {}
        self._traits: dict[str, Array] = {}
        self._tests = {"": True}
        # Any fixed bytes will do, and these need no import of NumPy's generators.
        noise = hashlib.shake_128().digest(_TRAITS * _LONGEST_DIGEST)
        self._noise = np.frombuffer(noise, np.uint8).reshape(_TRAITS, -1)
        self.faults: dict[str, str] = {}

    def outcomes(self, form: Form, digests: Array) -> Array:
        """The form's outcome for each digest, as a double; NaN where it has none."""
        try:
            mapping, numbers = self._compile(form)
            inputs = BetColumns(Batch(len(digests), ""), numbers)
            value = mapping.outcomes(StreamColumns(lambda _: digests, endless=False), inputs).value
            if not isinstance(value, np.ndarray):
                raise DefinitionError("it does not give one number")
        except (DefinitionError, SchemeError) as error:
            text = "; ".join([*dict(form.steps).values(), form.outcome])
            self.faults.setdefault(str(error), f"{shown(text, 200)} is left out: {error}")
            return np.full(len(digests), np.nan)
        return np.where(inputs.errors.mask, np.nan, value) if inputs.errors.any() else value

    def traits(self, form: Form) -> Array:
        """The form's outcomes for some fixed random digests, which show what forms are alike."""
        key = repr(form)
        if key not in self._traits:
            self._traits[key] = self.outcomes(form, self._noise)
        return self._traits[key]

    def holds(self, test: str) -> bool:
        """Whether a formula of plain numbers is true. An empty one is."""
        if test not in self._tests:
            self._tests[test] = bool(self.outcomes(Form(test), self._noise[:1])[0] > 0)
        return self._tests[test]

    def _compile(self, form: Form) -> tuple[Calculation, dict[str, Any]]:
        """Parsing costs more than running, so forms that differ only in numbers share it."""
        if form[:2] not in self._compiled:
            shape, numbers = _numbers_named(form)
            if shape not in self._shapes:
                keys = {**BARE_SCHEME, "constants": numbers, **shape.keys()}
                scheme = self._catalogue.define("search space", keys, validate=False)
                self._shapes[shape] = scheme.calculation
            self._compiled[form[:2]] = self._shapes[shape], numbers
        return self._compiled[form[:2]]


def _numbers_named(form: Form) -> tuple[Form, dict[str, Any]]:
    numbers: dict[str, Any] = {}
    places = count()

    def name(literal: re.Match[str]) -> str:
        if literal[1]:
            return literal[0]
        named = f"_{next(places)}"
        numbers[named] = float(literal[0]) if literal[2] else int(literal[0])
        return named

    steps = tuple((step, _LITERAL.sub(name, text)) for step, text in form.steps)
    return Form(_LITERAL.sub(name, form.outcome), steps), numbers
