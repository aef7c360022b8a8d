"""What checking a scheme finds."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NoReturn

from pfschemes.schemes.definition import Key
from pfschemes.schemes.scheme import Scheme

# An error fails the check. A warning is often how the site really works. "skipped" is a vector
# that cannot run on this machine, because an optional dependency is missing.
Level = Literal["error", "warning", "skipped"]


@dataclass(frozen=True)
class Problem:
    """`message` starts with the file and line. `trace` is a failing vector's calculation."""

    level: Level
    kind: str
    message: str
    # The place of the vector that it is about, from 0.
    vector: int | None = None
    trace: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def at(scheme: Scheme, key: Key, level: Level, kind: str, message: str) -> "Problem":
        vector = int(key[1]) if key[:1] == ("vectors",) else None
        return Problem(level, kind, scheme.definition.problem(key, message), vector)

    def lines(self) -> list[str]:
        width = max((len(label) for label, _ in self.trace), default=0)
        steps = [f"    {label:{width}}  {text}" for label, text in self.trace]
        return [f"{self.level}: {self.message}", *steps]


@dataclass(frozen=True)
class SchemeCheck:
    """The result of checking one scheme."""

    scheme: str
    problems: tuple[Problem, ...] = ()
    vectors: int = 0
    passed: int = 0

    def __bool__(self) -> NoReturn:
        raise TypeError("a check has no truth value: test its .ok")

    @property
    def ok(self) -> bool:
        """True if nothing is an error."""
        return not self.at_level("error")

    def at_level(self, level: Level) -> list[Problem]:
        return [problem for problem in self.problems if problem.level == level]

    def of_vector(self, index: int) -> list[Problem]:
        """What keeps one vector from passing."""
        return [
            problem
            for problem in self.problems
            if problem.vector == index
            or problem.kind == "invalid"
            or (problem.kind == "not-run" and index > (problem.vector or 0))
        ]

    def as_dict(self) -> dict[str, Any]:
        return {"scheme": self.scheme, "ok": self.ok, **asdict(self)}
