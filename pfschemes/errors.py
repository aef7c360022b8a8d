"""The errors that pfschemes raises on purpose. Each message is fit to show a user as it is."""

import difflib
from collections.abc import Iterable, Sequence


class PfschemesError(Exception):
    """The base of every expected error; the command line prints it without a traceback."""


class InputError(PfschemesError, ValueError):
    """A seed, nonce, parameter or file cannot be used."""


class UndefinedOutcomeError(PfschemesError):
    """The scheme gives no result for these inputs."""


class UnknownSchemeError(PfschemesError, LookupError):
    """No scheme has this id or path."""


class DefinitionError(PfschemesError):
    """One formula, template or part name is wrong, whatever the bet."""


class SchemeError(PfschemesError):
    """A scheme cannot be used. `problems` has one line for each fault, with its place."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class PluginError(PfschemesError):
    """A plugin failed. The message names it."""


class MissingExtraError(PfschemesError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str = "") -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        if not extra:
            # A `RowError` rebuilds this error from the whole message, with no extra.
            return str(feature)
        return (
            f'{feature} needs the "{extra}" extra: '
            f'run pip install ".[{extra}]" in the pfschemes source folder'
        )


class UnevenBatchError(Exception):
    """The rows cannot share columns, so each must be computed as a batch of its own."""


def shown(value: object, limit: int = 70) -> str:
    """Someone's text in quotes, cut to a length that suits a message."""
    text = str(value)
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}..."'


def suggestion(word: str, known: Iterable[str], most: int = 1) -> str:
    """The tail of a message about an unknown word, or nothing if no known word is near."""
    near = difflib.get_close_matches(word[:100].lower(), list(known), n=most)
    return "; did you mean " + " or ".join(map(shown, near)) + "?" if near else ""
