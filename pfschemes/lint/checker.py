"""Checks one scheme: that it loads, that its vectors pass, and the lint rules."""

import os

from pfschemes.errors import SchemeError
from pfschemes.lint import effects, facts, rules
from pfschemes.lint.problems import Problem, SchemeCheck
from pfschemes.lint.vectors import check_vector
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Scheme

_RULES = (
    rules.missing_vectors,
    rules.assumed_commitment,
    rules.unused_names,
    rules.unused_cursor,
    rules.outcomes_off_board,
    rules.joined_fields,
    rules.commitment_is_key,
    effects.idle_inputs,
    facts.false_facts,
)
# After this many, the scheme is plainly wrong and more traces would only bury the first.
_MOST_FAILURES = 5


def check_scheme(
    scheme: Scheme | str | os.PathLike[str], catalogue: Catalogue | None = None
) -> SchemeCheck:
    """Lint a scheme, given as itself, by id or by path, and run its vectors.

    Whatever is wrong with it is in the result. Only an unknown id or path raises an error.
    """
    if not isinstance(scheme, Scheme):
        name = os.fspath(scheme)
        try:
            scheme = (catalogue or default_catalogue()).validating().get(name)
        except SchemeError as error:
            return SchemeCheck(name, tuple(_invalid(error)))
    vectors = scheme.vectors
    problems: list[Problem] = []
    passed = failed = 0
    try:
        for index, vector in enumerate(vectors):
            found = check_vector(scheme, index, vector)
            problems += found
            passed += not found
            failed += any(problem.level == "error" for problem in found)
            if failed == _MOST_FAILURES and index + 1 < len(vectors):
                message = f"not run, like those after it, since {failed} have failed"
                problems.append(
                    Problem.at(scheme, ("vectors", index + 1), "error", "not-run", message)
                )
                break
        for rule in _RULES:
            problems += rule(scheme)
    except SchemeError as error:
        problems += _invalid(error)
    return SchemeCheck(scheme.id, tuple(problems), len(vectors), passed)


def _invalid(error: SchemeError) -> list[Problem]:
    return [Problem("error", "invalid", problem) for problem in error.problems]
