"""Finds the schemes that `check` is asked about, and runs their vectors and the lint rules."""

import os
from collections.abc import Sequence
from pathlib import Path

from pfschemes.errors import InputError, SchemeError, shown
from pfschemes.lint import facts, rules
from pfschemes.lint.problems import Problem, SchemeCheck
from pfschemes.lint.vectors import check_vector
from pfschemes.schemes.catalogue import (
    SUFFIXES,
    Catalogue,
    default_catalogue,
    is_base,
    scheme_files,
)
from pfschemes.schemes.scheme import Scheme

_RULES = (
    rules.missing_vectors,
    rules.assumed_commitment,
    rules.unused_names,
    rules.outcomes_off_board,
    rules.joined_fields,
    rules.commitment_is_key,
    rules.idle_inputs,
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


def scheme_names(targets: Sequence[str], catalogue: Catalogue) -> list[str]:
    """The ids and paths that files, folders, sites and ids stand for; all ids if there is none."""
    if not targets:
        return catalogue.ids()
    names = [name for target in targets for name in _expanded(target, catalogue)]
    if not names:
        raise InputError("a file whose name starts with _ is a base: check one that extends it")
    return list(dict.fromkeys(names))


def _expanded(target: str, catalogue: Catalogue) -> list[str]:
    if target.lower().endswith(SUFFIXES):
        # A shell's *.yaml takes in the bases too.
        return [] if is_base(Path(target).name) else [target]
    if not os.path.isdir(target):  # noqa: PTH112 - unlike Path's, it takes any name
        site = target.rstrip("/") + "/"
        return [name for name in catalogue.ids() if name.startswith(site)] or [target]
    # A base is checked through the schemes that extend it.
    files = [path for name, path in scheme_files(Path(target)) if not is_base(name)]
    if not files:
        raise InputError(f"there is no scheme file in {shown(target, 200)}")
    return [catalogue.id_of(path) or str(path) for path in files]
