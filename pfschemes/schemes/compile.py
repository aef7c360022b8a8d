"""Builds a scheme from its definition, and gathers every fault on the way."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from pfschemes._util.text import tidy_hex
from pfschemes.errors import (
    DefinitionError,
    InputError,
    PluginError,
    SchemeError,
    shown,
    suggestion,
)
from pfschemes.formula import limits
from pfschemes.formula.functions.plugins import adapt
from pfschemes.formula.syntax import Formula, Function, parse
from pfschemes.plugins import Plugin, Registration, Registry, built_in, checked, default_registry
from pfschemes.schemes.bets import CONDITION, TARGET, BetRule
from pfschemes.schemes.calculation import Calculation, Chain, Cursor, Hash
from pfschemes.schemes.definition import Definition, Key
from pfschemes.schemes.explain import Board
from pfschemes.schemes.mapping import FormulaMapping
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Anchor, StatedDoubt, read_spec
from pfschemes.schemes.templates import Template, parse_template
from pfschemes.schemes.validation import MOST_FAULTS

MAX_NAMES = 200
MAX_NAME_LENGTH = 40
MAX_FORMULA_TEXT = 40_000

_BET_FIELDS = ("server_seed", "client_seed", "nonce", "cursor")
_RESERVED = {*_BET_FIELDS, "outcome", "claim", "stake", "multiplier"}
_DEFAULT_RANDINT = "floor(fraction() * n)"
# A match proves a guessed rule right, while a mismatch proves nothing.
_USUAL_COMMITMENT = {
    "algorithm": "sha256",
    "of": "{server_seed}",
    "unconfirmed": "the scheme states no commitment rule, so SHA-256 of the seed was assumed",
}


def compile_scheme(definition: Definition, registry: Registry | None = None) -> Scheme:
    compiler = Compiler(definition, registry or default_registry())
    scheme = compiler.scheme()
    if scheme is None:
        raise SchemeError([definition.problem(key, message) for key, message in compiler.faults])
    return scheme


class Compiler:
    """Each method builds one piece, or notes in `faults` why it cannot and gives None."""

    def __init__(self, definition: Definition, registry: Registry) -> None:
        self.definition, self.keys, self.registry = definition, definition.keys, registry
        self.faults: list[tuple[Key, str]] = []
        self.constants: Mapping[str, Any] = self.keys.get("constants", {})
        self.settings = [*self.keys.get("params", {}), *self.constants]
        self._formula_text = 0

    def scheme(self) -> Scheme | None:
        if not self._names_within_limits():
            return None
        self._check_names()
        params = self._parameters(("params",), self.keys.get("params", {}))
        requires = self._requirements(("requires",), self.keys, self.settings)
        committer, commitment_doubt = self._commitment()
        chain, digest, cursor = self._chain(), self._digest(), self._cursor(params)
        formulas = self._formulas()
        mapping = built_in(formulas) if formulas else self._plugin_mapping()
        compared = [*self.settings, "claim", "outcome"]
        accept = self._formula(("accept",), self.keys.get("accept"), compared)
        doubt = self._doubt(("doubt",), self.keys.get("doubt"), compared)
        bet, board = self._bet(params), self._board()
        self._parameter_name(("nonce", "part"), self.keys.get("nonce", {}).get("part"))
        if self.faults or digest is None or mapping is None:
            return None
        return Scheme(
            **vars(read_spec(self.definition)),
            definition=self.definition,
            calculation=Calculation(digest, cursor, mapping, formulas, self.constants),
            params=params,
            requires=requires,
            committer=committer,
            commitment_doubt=commitment_doubt,
            chain=chain,
            accept=accept,
            doubt=doubt,
            bet=bet,
            board=board,
        )

    @contextmanager
    def _at(self, key: Key) -> Iterator[None]:
        try:
            yield
        except (DefinitionError, InputError, PluginError) as error:
            self.faults.append((key, str(error)))

    def _names_within_limits(self) -> bool:
        choices = self.keys.get("bet", {}).get("params", {})
        names = [*self.settings, *self.keys.get("steps", {}), *choices]
        if len(names) > MAX_NAMES:
            limit = f"the limit of {MAX_NAMES} parameters, constants and steps"
            self.faults.append(((), f"more than {limit}"))
        elif len(name := max(names, key=len, default="")) > MAX_NAME_LENGTH:
            limit = f"the limit of {MAX_NAME_LENGTH} characters"
            self.faults.append(((), f"the name {shown(name)} is longer than {limit}"))
        return not self.faults

    def _check_names(self) -> None:
        taken = dict.fromkeys(_RESERVED, "the language")
        sections = {key: self.keys.get(key, {}) for key in ("params", "constants", "steps")}
        for section, names in sections.items():
            for name in names:
                # A step may be called `outcome` or `stake`: formulas with those names see no steps.
                if name in taken and (section != "steps" or name in (*_BET_FIELDS, *self.settings)):
                    self.faults.append(((section, name), f"this name is taken by {taken[name]}"))
                taken.setdefault(name, section)
        for name in self.keys.get("bet", {}).get("params", {}):
            if name in (*_RESERVED, *self.settings):
                self.faults.append(
                    (("bet", "params", name), f"this name is taken by {taken[name]}")
                )
        if "chain" in self.keys and "commitment" in self.keys:
            self.faults.append((("chain",), "a scheme has a chain or a commitment, not both"))
        for key in ("message", "digest", "outcome"):
            if key not in self.keys:
                self.faults.append(((key,), "is missing"))

    def _parameters(self, key: Key, declared: Mapping[str, Any]) -> dict[str, Parameter]:
        params = {}
        for name, keys in declared.items():
            with self._at((*key, name)):
                params[name] = Parameter.from_definition(name, keys)
        return params

    def _parameter_name(self, key: Key, name: Any) -> None:
        params = self.keys.get("params", {})
        if isinstance(name, str) and name not in params:
            self.faults.append((key, f"unknown parameter {shown(name)}{suggestion(name, params)}"))

    @cached_property
    def _functions(self) -> dict[str, Function]:
        functions = {}
        for name, entry in self.registry.table("functions").items():
            built = isinstance(entry.thing, Function)
            functions[name] = entry.thing if built else adapt(entry.thing, entry.plugin.guard)
        return functions

    def _formula(
        self, key: Key, text: Any, names: Collection[str], reads: bool = False, chooses: bool = True
    ) -> Formula | None:
        if text is None or len(self.faults) > MOST_FAULTS or self._formula_text > MAX_FORMULA_TEXT:
            return None
        with self._at(key):
            text = str({"true": "True", "false": "False"}.get(text, text))
            self._formula_text += min(len(text), limits.FORMULA_LENGTH)
            if self._formula_text > MAX_FORMULA_TEXT:
                limit = f"the limit of {MAX_FORMULA_TEXT:,} characters"
                raise DefinitionError(f"the formulas together are longer than {limit}")
            formula = parse(text, names, self._functions, reads=reads, chooses=chooses)
            for name in formula.functions:
                self.registry.find("functions", name)
            return formula
        return None

    def _requirements(
        self, key: Key, keys: Mapping[str, Any], names: list[str]
    ) -> tuple[Formula, ...]:
        texts = enumerate(keys.get("requires", ()))
        return tuple(filter(None, (self._formula((*key, n), text, names) for n, text in texts)))

    def _doubt(
        self, key: Key, keys: Mapping[str, Any] | None, names: list[str]
    ) -> StatedDoubt | None:
        if keys is None:
            return None
        return StatedDoubt(
            keys.get("reason", ""), self._formula((*key, "when"), keys.get("when"), names)
        )

    def _template(self, key: Key, text: str | None, fields: Collection[str]) -> Template | None:
        if text is not None:
            with self._at(key):
                return parse_template(text, [*fields, *self.settings], self.registry)
        return None

    def _part(
        self, key: Key, kind: str, name: Any, uses: Iterable[str] = ()
    ) -> Registration | None:
        """A plugin's part by name, or a function. `uses` is for one that does not declare any."""
        if name is None:
            return None
        with self._at(key):
            if callable(name):
                plugin = Plugin(self.definition.plugin or self.definition.id, "", "")
                part = checked(kind, getattr(name, "__name__", kind), name, plugin)
            else:
                part = self.registry.find(kind, name)
            return part.using(uses) if part.declared.uses is None else part
        return None

    def _hash(
        self,
        section: str,
        keys: Mapping[str, Any],
        template: Template | None,
        builder: Registration | None = None,
    ) -> Hash | None:
        """The message is the `template`, or else what a plugin's `builder` gives."""
        fields = _BET_FIELDS if section == "digest" else ["server_seed"]
        algorithm = self._part((section, "algorithm"), "digests", keys.get("algorithm"))
        key = self._template((section, "key"), keys.get("key"), fields)
        if "algorithm" not in keys:
            self.faults.append(((section, "algorithm"), "is missing"))
        if algorithm and algorithm.declared.keyed and "key" not in keys:
            self.faults.append(((section, "key"), f"is missing: {algorithm.name} needs one"))
        elif algorithm and algorithm.declared.keyed is False and "key" in keys:
            hint = f'{algorithm.name} takes none; did you mean "hmac-{algorithm.name}"?'
            self.faults.append(((section, "key"), hint))
        message = built_in(template) if template else builder
        if algorithm is None or message is None:
            return None
        return Hash(self.registry, algorithm, key, message, template, keys.get("bytes"))

    def _seed_hash(self, section: str, keys: Mapping[str, Any]) -> Hash | None:
        of = self._template((section, "of"), keys.get("of", "{server_seed}"), ["server_seed"])
        built = self._hash(section, keys, of)
        if built and "server_seed" not in built.uses:
            self.faults.append(((section,), "does not use {server_seed}, so it commits to nothing"))
        return built

    def _commitment(self) -> tuple[Registration | None, str | None]:
        keys = self.keys.get("commitment", _USUAL_COMMITMENT)
        if keys == "none" or "chain" in self.keys:
            return None, None
        if "plugin" not in keys:
            seed_hash = self._seed_hash("commitment", keys)
            return built_in(seed_hash) if seed_hash else None, keys.get("unconfirmed")
        for name in sorted(keys.keys() & {"algorithm", "key", "of"}):
            self.faults.append((("commitment", name), 'cannot go with "plugin"'))
        rule = self._part(("commitment", "plugin"), "commitments", keys["plugin"], ["server_seed"])
        return rule, keys.get("unconfirmed")

    def _chain(self) -> Chain | None:
        keys = self.keys.get("chain")
        link = None if keys is None else self._seed_hash("chain", keys)
        if keys is None or link is None:
            return None
        given = keys.get("anchors", ())
        anchors = (Anchor(**{**entry, "hash": tidy_hex(entry.get("hash", ""))}) for entry in given)
        return Chain(link, tuple(anchors), keys.get("first_game"), keys.get("last_game"))

    def _digest(self) -> Hash | None:
        given, template, builder = self.keys.get("message"), None, None
        if isinstance(given, dict):
            uses = [*given.get("uses", _BET_FIELDS), *self.keys.get("params", {})]
            builder = self._part(("message", "plugin"), "messages", given.get("plugin"), uses)
            # A builder declares only what it reads from the bet, and the cursor is no part of that.
            if builder and "cursor" in uses:
                builder = builder.using({*builder.uses, "cursor"})
        else:
            template = self._template(("message",), given, _BET_FIELDS)
        keys = self.keys.get("digest")
        return None if keys is None else self._hash("digest", keys, template, builder)

    def _cursor(self, params: Mapping[str, Parameter]) -> Cursor:
        keys = self.keys.get("cursor", {})
        start = keys.get("start", 0)
        self._parameter_name(("cursor", "start"), start)
        if start in params and params[start].type != "integer":
            self.faults.append((("cursor", "start"), f"{start} must have the type integer"))
        return Cursor(start, keys.get("step", 1), keys.get("per") == "choice")

    def _plugin_mapping(self) -> Registration | None:
        given = self.keys.get("outcome")
        name = given.get("plugin") if isinstance(given, dict) else None
        return self._part(("outcome", "plugin"), "mappings", name, [*_BET_FIELDS, *self.settings])

    def _formulas(self) -> FormulaMapping | None:
        given = self.keys.get("outcome")
        if isinstance(given, dict):
            return None
        text = self.keys.get("randint", _DEFAULT_RANDINT)
        randint = self._formula(("randint",), text, [*self.settings, "n"], True, chooses=False)
        names, steps = set(self.settings), {}
        for name, text in self.keys.get("steps", {}).items():
            if step := self._formula(("steps", name), text, names, reads=True):
                steps[name] = step
            names.add(name)
        outcome = self._formula(("outcome",), given, names, reads=True)
        return FormulaMapping(steps, outcome, randint) if outcome and randint else None

    def _board(self) -> Board | None:
        keys = self.keys.get("board", {})
        tiles, per_level = (
            self._formula(("board", name), keys.get(name), self.settings)
            for name in ("tiles", "per_level")
        )
        return Board(tiles, keys.get("columns"), per_level) if tiles else None

    def _bet(self, scheme_params: Mapping[str, Parameter]) -> BetRule | None:
        keys = self.keys.get("bet")
        if keys is None:
            return None
        own = keys.get("params", {})
        names = [*self.settings, *own, "target", "condition", "outcome", "stake"]
        wins = self._formula(("bet", "wins"), keys.get("wins", "True"), names)
        multiplier = self._formula(("bet", "multiplier"), keys.get("multiplier"), names)
        paid_by = [*names, "multiplier"] if "multiplier" in keys else names
        payout = self._formula(("bet", "payout"), keys.get("payout"), paid_by)
        requires = self._requirements(("bet", "requires"), keys, names)
        doubt = self._doubt(("bet", "doubt"), keys.get("doubt"), [*names, "due", "paid", "unit"])
        formulas = filter(None, (wins, multiplier, payout, *requires))
        used = {name for formula in formulas for name in formula.names} - scheme_params.keys()
        params = {choice.name: choice for choice in (TARGET, CONDITION) if choice.name in used}
        params.update(self._parameters(("bet", "params"), own))
        if wins is None:
            return None
        return BetRule(
            *(params, scheme_params, self.constants, wins, multiplier, payout, requires, doubt),
            keys.get("advertised_return"),
        )
