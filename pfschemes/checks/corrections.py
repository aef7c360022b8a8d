"""Ways to read a history differently: what diagnosis tries, and what `--correct` applies."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.errors import InputError, shown
from pfschemes.histories.history import History, Setup, Terms
from pfschemes.numerals import read_number
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compiler import compile_scheme
from pfschemes.schemes.scheme import Scheme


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
# A return to player as formulas write it: 0.99, 99 or 999.
_RETURN = re.compile(r"(?<![\w.])(0\.9\d+|9\d|99\d)(?![\w.])")
_USAGE = (
    "expected nonce=+1, seeds=swap, client_seed=strip, server_seed=hex, commitment=hex, "
    "outcome=/100, rounding=round, edge=2 or scheme=ID"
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
        if self.what == "outcome":
            return _rescaled(history, rows, self.how)
        if self.what == "seeds":
            return _with_setups(
                history,
                rows,
                lambda it: it._replace(server_seed=it.client_seed, client_seed=it.server_seed),
            )
        if self.how in SEED_EDITS and self.what != "scheme":
            return _with_setups(history, rows, self._with_seed_edited)
        schemes = dict(history.schemes)
        renamed = {}
        for name in {setup.scheme for setup in history.setups.take(rows).compact().values}:
            if self.what == "scheme" or name in schemes:
                changed = (
                    catalogue.get(self.how)
                    if self.what == "scheme"
                    else self.variant(schemes[name], catalogue)
                )
                schemes[changed.id], renamed[name] = changed, changed.id
        history = _with_setups(
            history, rows, lambda it: it._replace(scheme=renamed.get(it.scheme, it.scheme))
        )
        terms = _edited(history.terms, rows & (self.what == "edge"), _without_edge)
        return replace(history, schemes=schemes, terms=terms)

    def _with_seed_edited(self, setup: Setup) -> Setup:
        seed = getattr(setup, self.what)
        return setup._replace(**{self.what: SEED_EDITS[self.how][0](seed)}) if seed else setup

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
        keys = scheme.definition.keys
        if self.how in _FORMS:
            seed = "client_seed" if self.what == "client_seed" else "server_seed"
            old, new = [f"{{{seed}}}", f"{{{seed}|unhex}}"][:: 1 if self.how == "hex" else -1]
            parts = ("commitment",) if self.what == "commitment" else ("message", "digest")
            return {
                part: _rewritten(keys[part], lambda text: text.replace(old, new))
                for part in parts
                if part in keys
            }
        edges = [name for name in scheme.params if "edge" in name] if self.what == "edge" else []
        if edges:
            edge, percent = keys["params"][edges[0]], read_number(self.how) or 0
            default = percent if edge.get("default", 1) >= 0.5 else percent / 100
            return {"params": {**keys["params"], edges[0]: {**edge, "default": str(default)}}}
        return {
            part: _rewritten(keys[part], self._formula)
            for part in ("steps", "outcome")
            if part in keys
        }

    def _formula(self, text: str) -> str:
        if self.what == "rounding":
            return re.sub(r"\b(floor|round)\(", f"{self.how}(", text)
        kept = 100 - (read_number(self.how) or 0)

        def rewritten(number: re.Match[str]) -> str:
            scale = Decimal("0.01") if "." in number[0] else 10 ** (len(number[0]) - 2)
            return f"{(kept * Decimal(scale)).normalize():f}"

        return _RETURN.sub(rewritten, text)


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
            rows &= history.setups.map(lambda it: it.scheme).array(selector.__eq__, bool)
    if not rows.any():
        raise InputError(f"--correct {shown(text)} selects no bet")
    note = f"{int(rows.sum()):,} bets were not checked as recorded, but with {fix.meaning}."
    if fix.what == "outcome":
        note += " Their targets, which may be on either scale, are taken as missing."
    return replace(fix.apply(history, rows, catalogue), notes=[*history.notes, note])


def _rewritten(value: Any, edit: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _rewritten(item, edit) for key, item in value.items()}
    return edit(value) if isinstance(value, str) else value


def _edited(column: Coded[Any], rows: Array, edit: Callable[[Any], Any]) -> Coded[Any]:
    if not rows.any():
        return column
    part = column.take(rows).compact()
    codes = column.codes.copy()
    codes[rows] = part.codes + len(column.values)
    # Equal values keep one code, as they have when they are read.
    return Coded([*column.values, *map(edit, part.values)], codes).merged()


def _with_setups(history: History, rows: Array, edit: Callable[[Setup], Setup]) -> History:
    return replace(history, setups=_edited(history.setups, rows, edit).compact())


def _without_edge(terms: Terms) -> Terms:
    return tuple(pair for pair in terms if "edge" not in pair[0] or pair[0] == "edge")


def _rescaled(history: History, rows: Array, how: str) -> History:
    """A target that may be on either scale cannot settle a bet, so these rows lose theirs."""
    places = (len(how) - 2) * (-1 if how[0] == "/" else 1)
    used, at = np.unique(history.claims.codes[rows], return_inverse=True)
    numbers = [
        float(Decimal(repr(it)).scaleb(places)) for it in history.claim_numbers[used].tolist()
    ]
    codes = history.claims.codes.copy()
    codes[rows] = at + len(history.claims.values)
    return replace(
        history,
        claims=Coded([*history.claims.values, *map(repr, numbers)], codes),
        claim_numbers=np.append(history.claim_numbers, numbers),
        targets=np.where(rows, np.nan, history.targets),
    )
