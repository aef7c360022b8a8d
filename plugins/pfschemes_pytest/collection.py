"""The tests of one scheme file."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pfschemes import PfschemesError, SchemeCheck, check_scheme, get_scheme


class SchemeFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            vectors = len(get_scheme(self.path).vectors)
        except PfschemesError:
            # The lint test will say why; an error here would stop the whole session.
            vectors = 0
        yield SchemeTest.from_parent(self, name="lint", vector=None)
        for index in range(vectors):
            yield SchemeTest.from_parent(self, name=f"vectors[{index}]", vector=index)

    @cached_property
    def check(self) -> SchemeCheck:
        return check_scheme(self.path)


class SchemeTest(pytest.Item):
    """One vector or, with none, everything else that `pfschemes check` counts as an error."""

    parent: SchemeFile

    def __init__(self, *, vector: int | None, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.vector = vector

    def runtest(self) -> None:
        check = self.parent.check
        if self.vector is None:
            problems = [error for error in check.at_level("error") if error.vector is None]
        else:
            problems = check.of_vector(self.vector)
        report = "\n".join(line for problem in problems for line in problem.lines())
        if any(problem.level == "error" for problem in problems):
            pytest.fail(report, pytrace=False)
        if problems:
            pytest.skip(report)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name} {self.name}"
