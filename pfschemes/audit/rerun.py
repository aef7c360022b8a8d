"""Words the command that would check the same files with a correction."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from pfschemes._util.columns import Array
from pfschemes.audit.corrections import Fix
from pfschemes.histories.history import History
from pfschemes.histories.options import HistoryLike, ReadOptions
from pfschemes.schemes.scheme import Scheme
from pfschemes.sources import Source


@dataclass(frozen=True)
class Call:
    """How the audit was asked for."""

    histories: Sequence[HistoryLike]
    given: ReadOptions
    corrections: Sequence[str]
    max_steps: int | None

    def command(self, history: History, scheme: Scheme, fix: Fix, rows: Array, whole: bool) -> str:
        """`whole` says that `rows` are all of the scheme's."""
        default = (
            self.given.scheme.id if isinstance(self.given.scheme, Scheme) else self.given.scheme
        )
        only_scheme = len({pair.scheme for pair in history.pairs.values}) == 1
        selectors = [] if only_scheme else [scheme.id]
        corrections = ["@".join([str(fix), *selectors])]
        if not whole:
            spans = [
                (name, history.lines[rows[history.files.codes[rows] == code]])
                for code, name in enumerate(history.files.values)
            ]
            corrections = [
                f"{corrections[0]}@{name}:{lines.min()}-{lines.max()}"
                for name, lines in spans
                if len(lines)
            ]
        elif fix.what == "scheme" and default == scheme.id and not history.names_schemes:
            default, corrections = fix.how, []
        return shlex.join(["pfschemes", "verify", *self._arguments(history, default, corrections)])

    def _arguments(self, history: History, scheme: str | None, corrections: list[str]) -> list[str]:
        given = self.given
        files = [
            _name(file) for file in self.histories if isinstance(file, str | os.PathLike | Source)
        ]
        options = [
            *(("--seeds", _name(file)) for file in given.seeds),
            ("--scheme", scheme),
            ("--server-seed", given.server_seed),
            ("--client-seed", given.client_seed),
            ("--commitment", given.commitment),
            *(("-p", f"{name}={value}") for name, value in given.params.items()),
            *(("--column", f"{name}={value}") for name, value in given.columns.items()),
            ("--decimal-mark", given.decimal_mark),
            ("--max-steps", self.max_steps),
        ]
        if not files and len(history) == 1 and given.server_seed:
            options += [
                ("--nonce", history.nonces[0] if history.nonces[0] >= 0 else None),
                ("--outcome", str(history.claims[0])),
            ]
        elif not files:
            files = ["FILE"]
        options += [("--correct", text) for text in (*self.corrections, *corrections)]
        return [
            *files,
            *(word for flag, value in options if value is not None for word in (flag, str(value))),
        ]


def _name(file: str | os.PathLike[str] | Source) -> str:
    name = file.name if isinstance(file, Source) else os.fspath(file)
    return f"./{name}" if name.startswith("-") and name != "-" else name
