"""Ways to read a history differently: what diagnosis tries, and what `--correct` applies."""

import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.text import read_number
from pfschemes.errors import InputError, shown
from pfschemes.histories.history import History, HistoryLike, ReadOptions, SeedPair
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compile import compile_scheme
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import edge_left_by
from pfschemes.schemes.templates import with_filters
from pfschemes.sources import Source


def _unquoted(seed: str) -> str:
    return re.sub(r'^="(.*)"$', r"\1", seed).removeprefix("'")


def _recoded(seed: str) -> str:
    try:
        return seed.encode("cp1252").decode()
    except UnicodeError:
        return seed


SEED_EDITS: Mapping[str, tuple[Callable[[str], str], str]] = {
    "strip": (str.strip, "without the white space around it"),
    "lower": (str.lower, "in lower case"),
    "upper": (str.upper, "in upper case"),
    "space-before": (" {}".format, "with a space before it"),
    "space-after": ("{} ".format, "with a space after it"),
    "newline-after": ("{}\n".format, "with a line break after it"),
    "unquote": (_unquoted, "without the quotes that a spreadsheet put around it"),
    "utf8": (_recoded, "read as UTF-8, where a program took it for Windows text"),
    "0-before": ("0{}".format, "with a 0 before it, which a spreadsheet may have dropped"),
    "00-before": ("00{}".format, "with 00 before it, which a spreadsheet may have dropped"),
}
_FORMS = {"hex": "as hex-decoded bytes, not as text", "text": "as text, not as hex-decoded bytes"}
_LINES = re.compile(r"(.+):(\d+)-(\d+)")
_USAGE = (
    "expected nonce=+1, seeds=swap, client_seed=strip, server_seed=hex, commitment=hex, "
    "outcome=/100, rounding=round, edge=2, param=mines:3 or scheme=ID"
)


class Fix(NamedTuple):
    """One change, such as `nonce=+1`."""

    what: str
    how: str

    def __str__(self) -> str:
        return f"{self.what}={self.how}"

    @property
    def meaning(self) -> str:
        """What it does, as the end of the sentence "the bets match with ..."."""
        what, how = self
        name = what.replace("_", " ")
        if what == "nonce":
            step = int(how)
            hint = " (it is off by one)" * (abs(step) == 1)
            return f"each nonce {'raised' if step > 0 else 'lowered'} by {abs(step)}{hint}"
        if what == "outcome":
            unit = {"/100": " (it is given in hundredths)"}.get(how, "")
            return f"each result {'divided' if how[0] == '/' else 'multiplied'} by {how[1:]}{unit}"
        if how in _FORMS:
            return f"the {'committed seed' if what == 'commitment' else name} hashed {_FORMS[how]}"
        return {
            "seeds": "the server seed and the client seed swapped",
            "rounding": "rounding in place of truncation"
            if how == "round"
            else "truncation in place of rounding",
            "edge": f"a house edge of {how}%",
            "scheme": f"the scheme {how}",
            "param": how.replace(":", " set to ", 1),
        }.get(what) or f"the {name} {SEED_EDITS[how][1]}"

    def is_valid(self) -> bool:
        what, how = self
        if what in ("server_seed", "client_seed"):
            return how in SEED_EDITS or how in _FORMS
        patterns = {
            "nonce": r"[-+]?\d{1,9}",
            "seeds": "swap",
            "commitment": "hex|text",
            "outcome": r"[*/]10{1,9}",
            "rounding": "round|floor",
            "edge": r"\d{1,2}(\.\d{1,6})?",
            "scheme": ".+",
            "param": r"\w+:.+",
        }
        return what in patterns and bool(re.fullmatch(patterns[what], how))

    def apply(self, history: History, rows: Array, catalogue: Catalogue) -> History:
        """The history with this change to the rows that the mask selects."""
        if self.what == "nonce":
            moved = np.where(
                rows & (history.nonces >= 0), history.nonces + int(self.how), history.nonces
            )
            below = (moved < 0) & (history.nonces >= 0)
            problems = _edited(
                history.problems, below, lambda old: old or "the corrected nonce is negative"
            )
            return replace(history, nonces=moved, problems=problems)
        if self.what == "param":
            name, _, value = self.how.partition(":")
            terms = _edited(
                history.terms, rows, lambda old: tuple(sorted({**dict(old), name: value}.items()))
            )
            return replace(history, terms=terms)
        if self.what == "outcome":
            return _rescaled(history, rows, self.how)
        if self.what in ("seeds", "server_seed", "client_seed") and self.how not in _FORMS:
            return _with_pairs(history, rows, self._with_seeds_edited)
        schemes = dict(history.schemes)
        renamed = {}
        for name in {pair.scheme for pair in history.pairs.take(rows).compact().values}:
            if self.what == "scheme" or name in schemes:
                changed = (
                    catalogue.get(self.how)
                    if self.what == "scheme"
                    else self.variant(schemes[name], catalogue)
                )
                schemes[changed.id], renamed[name] = changed, changed.id
        history = _with_pairs(
            history, rows, lambda pair: pair._replace(scheme=renamed.get(pair.scheme, pair.scheme))
        )
        edges = {name for scheme in schemes.values() for name in _edge_names(scheme)}
        terms = _edited(
            history.terms,
            rows & (self.what == "edge"),
            lambda terms: tuple(term for term in terms if term[0] not in edges),
        )
        return replace(history, schemes=schemes, terms=terms)

    def _with_seeds_edited(self, pair: SeedPair) -> SeedPair:
        if self.what == "seeds":
            return pair._replace(server_seed=pair.client_seed, client_seed=pair.server_seed)
        seed = getattr(pair, self.what)
        edited: dict[str, Any] = {self.what: SEED_EDITS[self.how][0](seed)}
        return pair._replace(**edited) if seed else pair

    def variant(self, scheme: Scheme, catalogue: Catalogue) -> Scheme:
        """The scheme with this change, which is then the user's own; itself if nothing changes."""
        old = scheme.definition.keys
        keys = {**old, **self._changed_keys(scheme)}
        if keys == old:
            return scheme
        keys["nonce"] = {**old.get("nonce", {}), "counter": scheme.nonces.counter}
        if scheme.evidence != "documented":
            keys.pop("evidence", None)
        return compile_scheme(
            replace(scheme.definition, id=f"{scheme.id}+{self}", keys=keys), catalogue.registry
        )

    def _changed_keys(self, scheme: Scheme) -> dict[str, Any]:
        if self.how in _FORMS:
            return _with_seed_form(scheme, self.what, as_hex=self.how == "hex")
        if self.what == "rounding":
            return _with_formulas(
                scheme, dict.fromkeys(("floor", "round"), self.how), lambda value: value
            )
        return _with_edge(scheme, read_number(self.how) or Decimal())


def _with_seed_form(scheme: Scheme, what: str, as_hex: bool) -> dict[str, Any]:
    """The keys that hash a seed as the bytes that its hex spells, or as text."""
    keys, seed = scheme.definition.keys, "client_seed" if what == "client_seed" else "server_seed"
    old, new = ((), ("unhex",)) if as_hex else (("unhex",), ())

    def changed(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: changed(item) for name, item in value.items()}
        return with_filters(value, seed, old, new) if isinstance(value, str) else value

    parts = ("commitment",) if what == "commitment" else ("message", "digest")
    return {part: changed(keys[part]) for part in parts if part in keys}


def _with_edge(scheme: Scheme, percent: Decimal) -> dict[str, Any]:
    for name in _edge_names(scheme):
        params, in_percent = scheme.definition.keys["params"], scheme.params[name].unit == "percent"
        default = float(percent if in_percent else percent / 100)
        return {"params": {**params, name: {**params[name], "default": default}}}
    if not (edge := scheme.result.edge):
        return {}

    def other_return(number: Any) -> Any:
        if edge_left_by(number) != edge:
            return number
        kept = (100 - percent).scaleb(-2 if number < 1 else len(str(number)) - 2)
        return int(kept) if kept == int(kept) else float(kept)

    return _with_formulas(scheme, {}, other_return)


def _edge_names(scheme: Scheme) -> list[str]:
    return [name for name, parameter in scheme.params.items() if parameter.role == "edge"]


def _with_formulas(
    scheme: Scheme, calls: Mapping[str, str], literal: Callable[[Any], Any]
) -> dict[str, Any]:
    """The keys of the steps and the outcome that `Formula.rewritten` changes."""
    if not (formulas := scheme.calculation.formulas):
        return {}
    steps = {name: step.rewritten(calls, literal) for name, step in formulas.steps.items()}
    outcome = formulas.outcome.rewritten(calls, literal)
    return {"outcome": outcome, **({"steps": steps} if steps else {})}


def correct(history: History, text: str, catalogue: Catalogue) -> History:
    """Apply `FIX[@SCHEME][@FILE:FIRST-LAST]`, where the numbers are lines."""
    change, *selectors = text.split("@")
    what, _, how = change.partition("=")
    fix = Fix(what.strip(), how.strip())
    if not fix.is_valid():
        raise InputError(f"--correct {shown(text)}: {_USAGE}")
    rows = np.ones(len(history), bool)
    for selector in selectors:
        if lines := _LINES.fullmatch(selector):
            rows &= history.files.array(lines[1].__eq__, bool)
            rows &= (history.lines >= int(lines[2])) & (history.lines <= int(lines[3]))
        else:
            rows &= history.pairs.map(lambda pair: pair.scheme).array(selector.__eq__, bool)
    if not rows.any():
        raise InputError(f"--correct {shown(text)} selects no bet")
    note = f"{int(rows.sum()):,} bets were not checked as recorded, but with {fix.meaning}."
    if fix.what == "outcome":
        note += " Their targets, which may be on either scale, are taken as missing."
    return replace(fix.apply(history, rows, catalogue), notes=[*history.notes, note])


def _edited(column: Coded[Any], rows: Array, edit: Callable[[Any], Any]) -> Coded[Any]:
    if not rows.any():
        return column
    part = column.take(rows).compact()
    codes = column.codes.copy()
    codes[rows] = part.codes + len(column.values)
    # Equal values keep one code, as they have when they are read.
    return Coded([*column.values, *map(edit, part.values)], codes).merged()


def _with_pairs(history: History, rows: Array, edit: Callable[[SeedPair], SeedPair]) -> History:
    return replace(history, pairs=_edited(history.pairs, rows, edit).compact())


def _rescaled(history: History, rows: Array, how: str) -> History:
    """A target that may be on either scale cannot settle a bet, so these rows lose theirs."""
    places = (len(how) - 2) * (-1 if how[0] == "/" else 1)
    used, at = np.unique(history.claims.codes[rows], return_inverse=True)
    numbers = [
        float(Decimal(repr(number)).scaleb(places))
        for number in history.claim_numbers[used].tolist()
    ]
    codes = history.claims.codes.copy()
    codes[rows] = at + len(history.claims.values)
    return replace(
        history,
        claims=Coded([*history.claims.values, *map(repr, numbers)], codes),
        claim_numbers=np.append(history.claim_numbers, numbers),
        targets=np.where(rows, np.nan, history.targets),
    )


@dataclass(frozen=True)
class Call:
    """How the audit was asked for."""

    histories: Sequence[HistoryLike]
    given: ReadOptions
    corrections: Sequence[str]
    max_steps: int | None
    only: str | None = None

    def command(self, history: History, scheme: Scheme, fix: Fix, rows: Array, whole: bool) -> str:
        """`whole` says that `rows` are all of the scheme's."""
        default = (
            self.given.scheme.id if isinstance(self.given.scheme, Scheme) else self.given.scheme
        )
        only_scheme = len({pair.scheme for pair in history.pairs.values}) == 1
        selectors = [] if only_scheme else [scheme.id]
        correction, corrections = "@".join([str(fix), *selectors]), []
        if not whole:
            for code, places in groups(history.files.codes[rows]):
                name, lines = history.files.values[code], history.lines[rows[places]]
                corrections.append(f"{correction}@{name}:{lines.min()}-{lines.max()}")
        elif fix.what == "scheme" and default == scheme.id and not history.names_schemes:
            default = fix.how
        else:
            corrections.append(correction)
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
            ("--only", self.only),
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
