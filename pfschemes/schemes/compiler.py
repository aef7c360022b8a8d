"""Builds a scheme from its definition, and gathers every fault on the way."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from pfschemes.errors import DefinitionError, InputError, SchemeError, shown, suggestion
from pfschemes.extension.registry import Plugin, Registration, Registry, default_registry
from pfschemes.formula import limits
from pfschemes.formula.functions.outside import adapt
from pfschemes.formula.syntax import Formula, Function, parse
from pfschemes.schemes.betting import CONDITION, TARGET, BetRule
from pfschemes.schemes.boards import Board
from pfschemes.schemes.calculation import Calculation
from pfschemes.schemes.definition import Definition, Key
from pfschemes.schemes.facts import Anchor, Chain, Doubt, NonceRule
from pfschemes.schemes.hashing import HashlibDigest
from pfschemes.schemes.mappings import BatchMapping, FormulaMapping, PluginMapping
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.parts import Committer, Cursor, Hash, Message, PluginCommitter, PluginMessage
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.templates import Template, parse_template
from pfschemes.schemes.validation import MOST_FAULTS

MAX_NAMES = 200
MAX_NAME_LENGTH = 40
MAX_FORMULA_TEXT = 40_000

_INPUTS = ("server_seed", "client_seed", "nonce", "cursor")
_RESERVED = {*_INPUTS, "outcome", "claim", "stake", "multiplier"}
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
        chain, digest, cursor, mapping = (
            self._chain(),
            self._digest(),
            self._cursor(params),
            self._mapping(),
        )
        compared = [*self.settings, "claim", "outcome"]
        accept = self._formula(("accept",), self.keys.get("accept"), compared)
        doubt = self._doubt(("doubt",), self.keys.get("doubt"), compared)
        bet, nonces, board = self._bet(params), self._nonces(), self._board()
        if self.faults or digest is None or mapping is None:
            return None
        calculation = Calculation(digest, cursor, mapping, self.constants)
        return Scheme(
            *(self.definition, calculation, params, requires, committer, commitment_doubt),
            *(chain, nonces, accept, doubt, bet, board),
        )

    @contextmanager
    def _at(self, key: Key) -> Iterator[None]:
        try:
            yield
        except (DefinitionError, InputError) as error:
            self.faults.append((key, str(error)))

    def _names_within_limits(self) -> bool:
        choices = self.keys.get("bet", {}).get("params", {})
        names = [*self.settings, *self.keys.get("steps", {}), *choices]
        if len(names) > MAX_NAMES:
            limit = f"the limit of {MAX_NAMES} parameters, constants and steps"
            self.faults.append(((), f"more than {limit}"))
        elif (name := max(names, key=len, default=""))[MAX_NAME_LENGTH:]:
            limit = f"the limit of {MAX_NAME_LENGTH} characters"
            self.faults.append(((), f"the name {shown(name)} is longer than {limit}"))
        return not self.faults

    def _check_names(self) -> None:
        taken = dict.fromkeys(_RESERVED, "the language")
        sections = {key: self.keys.get(key, {}) for key in ("params", "constants", "steps")}
        for section, names in sections.items():
            for name in names:
                # A step is out of sight of the formulas that use the last few reserved names.
                if name in taken and (section != "steps" or name in (*_INPUTS, *self.settings)):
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
        return {
            name: it.thing if isinstance(it.thing, Function) else adapt(it.thing, it.plugin.guard)
            for name, it in self.registry.table("functions").items()
        }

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

    def _doubt(self, key: Key, keys: Mapping[str, Any] | None, names: list[str]) -> Doubt | None:
        if keys is None:
            return None
        return Doubt(keys.get("reason", ""), self._formula((*key, "when"), keys.get("when"), names))

    def _template(self, key: Key, text: str | None, inputs: Collection[str]) -> Template | None:
        if text is not None:
            with self._at(key):
                return parse_template(text, [*inputs, *self.settings], self.registry)
        return None

    def _part(self, key: Key, kind: str, name: Any) -> Registration | None:
        """A plugin's part by name, or a function given in its place."""
        if callable(name):
            plugin = Plugin(self.definition.plugin or self.definition.id, "", "")
            return Registration(getattr(name, "__name__", kind), name, plugin)
        if name is not None:
            with self._at(key):
                return self.registry.find(kind, name)
        return None

    def _hash(self, section: str, keys: Mapping[str, Any], message: Message | None) -> Hash | None:
        inputs = _INPUTS if section == "digest" else ["server_seed"]
        algorithm = self._part((section, "algorithm"), "digests", keys.get("algorithm"))
        key = self._template((section, "key"), keys.get("key"), inputs)
        if "algorithm" not in keys:
            self.faults.append(((section, "algorithm"), "is missing"))
        if algorithm and isinstance(algorithm.thing, HashlibDigest):
            if algorithm.thing.keyed and "key" not in keys:
                self.faults.append(((section, "key"), f"is missing: {algorithm.name} needs one"))
            elif "key" in keys and not algorithm.thing.keyed:
                hint = f'{algorithm.name} takes none; did you mean "hmac-{algorithm.name}"?'
                self.faults.append(((section, "key"), hint))
        if algorithm is None or message is None:
            return None
        return Hash(self.registry, algorithm, key, message, keys.get("bytes"))

    def _seed_hash(self, section: str, keys: Mapping[str, Any]) -> Hash | None:
        of = self._template((section, "of"), keys.get("of", "{server_seed}"), ["server_seed"])
        built = self._hash(section, keys, of)
        if built and "server_seed" not in built.names:
            self.faults.append(((section,), "does not use {server_seed}, so it commits to nothing"))
        return built

    def _commitment(self) -> tuple[Committer | None, str | None]:
        keys = self.keys.get("commitment", _USUAL_COMMITMENT)
        if keys == "none" or "chain" in self.keys:
            return None, None
        if "plugin" not in keys:
            return self._seed_hash("commitment", keys), keys.get("unconfirmed")
        for name in sorted(keys.keys() & {"algorithm", "key", "of"}):
            self.faults.append((("commitment", name), 'cannot go with "plugin"'))
        rule = self._part(("commitment", "plugin"), "commitments", keys["plugin"])
        return PluginCommitter(rule) if rule else None, keys.get("unconfirmed")

    def _chain(self) -> Chain | None:
        keys = self.keys.get("chain")
        link = None if keys is None else self._seed_hash("chain", keys)
        if keys is None or link is None:
            return None
        anchors = (
            Anchor(**{**it, "hash": it.get("hash", "").lower()}) for it in keys.get("anchors", ())
        )
        return Chain(link, tuple(anchors), keys.get("first_game"), keys.get("last_game"))

    def _digest(self) -> Hash | None:
        given = self.keys.get("message")
        message: Message | None
        if isinstance(given, dict):
            builder = self._part(("message", "plugin"), "messages", given.get("plugin"))
            uses = frozenset([*given.get("uses", _INPUTS), *self.keys.get("params", {})])
            message = PluginMessage(builder, uses) if builder else None
        else:
            message = self._template(("message",), given, _INPUTS)
        return self._hash("digest", self.keys["digest"], message) if "digest" in self.keys else None

    def _cursor(self, params: Mapping[str, Parameter]) -> Cursor:
        keys = self.keys.get("cursor", {})
        start = keys.get("start", 0)
        self._parameter_name(("cursor", "start"), start)
        if start in params and params[start].type != "integer":
            self.faults.append((("cursor", "start"), f"{start} must have the type integer"))
        return Cursor(start, keys.get("step", 1), keys.get("per") == "choice")

    def _mapping(self) -> BatchMapping | None:
        given = self.keys.get("outcome")
        if isinstance(given, dict):
            function = self._part(("outcome", "plugin"), "mappings", given.get("plugin"))
            return PluginMapping(function, frozenset(self.settings)) if function else None
        text = self.keys.get("randint", _DEFAULT_RANDINT)
        randint = self._formula(("randint",), text, [*self.settings, "n"], True, chooses=False)
        names, steps = set(self.settings), {}
        for name, text in self.keys.get("steps", {}).items():
            if step := self._formula(("steps", name), text, names, reads=True):
                steps[name] = step
            names.add(name)
        outcome = self._formula(("outcome",), given, names, reads=True)
        return FormulaMapping(steps, outcome, randint) if outcome and randint else None

    def _nonces(self) -> NonceRule:
        keys = self.keys.get("nonce", {})
        self._parameter_name(("nonce", "part"), keys.get("part"))
        first = keys.get("first", [0, 1])
        firsts = tuple(first) if isinstance(first, list) else (first,)
        return NonceRule(firsts, keys.get("counter", self.definition.id), keys.get("part"))

    def _board(self) -> Board | None:
        keys = self.keys.get("board", {})
        tiles, per_level = (
            self._formula(("board", name), keys.get(name), self.settings)
            for name in ("tiles", "per_level")
        )
        return Board(tiles, keys.get("columns"), per_level) if tiles else None

    def _bet(self, settings: Mapping[str, Parameter]) -> BetRule | None:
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
        used = {name for it in (wins, multiplier, payout, *requires) if it for name in it.names}
        params = {it.name: it for it in (TARGET, CONDITION) if it.name in used - settings.keys()}
        params.update(self._parameters(("bet", "params"), own))
        if wins is None:
            return None
        return BetRule(
            *(params, settings, self.constants, wins, multiplier, payout, requires, doubt),
            keys.get("advertised_return"),
        )
