"""A scheme, ready to commit and to roll."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.errors import InputError, SchemeError, UndefinedOutcomeError
from pfschemes.formula.arithmetic import truth
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Formula
from pfschemes.schemes.batch import Batch, Inputs
from pfschemes.schemes.betting import BetRule
from pfschemes.schemes.boards import Board
from pfschemes.schemes.calculation import Calculation
from pfschemes.schemes.chunking import Chunk, in_chunks
from pfschemes.schemes.definition import Definition
from pfschemes.schemes.explanation import Explanation
from pfschemes.schemes.facts import Chain, Doubt, NonceRule, Vector
from pfschemes.schemes.lookahead import Lookahead
from pfschemes.schemes.mappings import FormulaError, formula_at
from pfschemes.schemes.outcomes import Outcomes
from pfschemes.schemes.parameters import Parameter, formula_values, read_parameters, refuse_unknown
from pfschemes.schemes.parts import Committer, UnevenBatchError
from pfschemes.schemes.protocols import HexRows, Outcome
from pfschemes.troubles import Troubles

MAX_NONCE = 10**18
Params = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Scheme:
    """How one game turns seeds into a result. Get one with `pfschemes.get_scheme`."""

    definition: Definition
    calculation: Calculation
    params: Mapping[str, Parameter]
    requires: tuple[Formula, ...]
    committer: Committer | None
    # Why the commitment rule may be wrong, if the operator does not state it.
    commitment_doubt: str | None
    chain: Chain | None
    nonces: NonceRule
    accept: Formula | None
    doubt: Doubt | None
    bet: BetRule | None
    board: Board | None

    def __repr__(self) -> str:
        return f"<Scheme {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Parts hold plugins, so another process builds its own from the definition.
        return self.definition.rebuild, (self.definition,)

    @property
    def id(self) -> str:
        return self.definition.id

    @property
    def site(self) -> str:
        return self.definition.site

    @property
    def game(self) -> str:
        """The game's name without its era: schemes that share site and game are its eras."""
        default = re.sub(r"-(v\d+|vx|legacy|\d{4})$", "", self.definition.name)
        return str(self.definition.keys.get("game", default))

    @property
    def title(self) -> str:
        return str(self.definition.keys.get("title", self.id))

    @property
    def description(self) -> str:
        return str(self.definition.keys.get("description", ""))

    @property
    def evidence(self) -> str:
        return str(self.definition.keys.get("evidence", "own"))

    @property
    def constants(self) -> Mapping[str, Any]:
        return self.calculation.constants

    @property
    def defaults(self) -> Mapping[str, str]:
        """Values for inputs that a record may omit."""
        defaults: Mapping[str, str] = self.definition.keys.get("defaults", {})
        return defaults

    @property
    def unordered(self) -> bool:
        return bool(self.definition.keys.get("compare") == "unordered")

    @cached_property
    def shared_seeds(self) -> bool:
        """True if all players bet on the same seeds, which therefore have no gaps or reuse."""
        return bool(self.chain or self.definition.keys.get("shared_seeds"))

    @property
    def vectors(self) -> list[Vector]:
        return [Vector(**vector) for vector in self.definition.keys.get("vectors", ())]

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """Which of `server_seed`, `client_seed` and `nonce` the result depends on."""
        names = self.calculation.digest.names
        return ("server_seed", *(name for name in ("client_seed", "nonce") if name in names))

    @cached_property
    def batch_params(self) -> frozenset[str]:
        """The parameters that formulas name, which all the bets of a batch must share."""
        formulas = (*self.requires, self.accept, self.doubt.when if self.doubt else None)
        names = self.calculation.mapping.names.union(*(it.names for it in formulas if it))
        return names & self.params.keys()

    @cached_property
    def needed_params(self) -> frozenset[str]:
        """The parameters without which there is no outcome."""
        names = self.batch_params | self.calculation.digest.names | {self.calculation.cursor.start}
        return frozenset(name for name in self.params if name in names)

    def commit(self, server_seed: str, params: Params | None = None) -> str:
        """The hash that the site shows before betting. On a chain: the previous round's hash."""
        self._check_seed(server_seed, "server seed")
        hashes, troubles = self.commitments(Batch(1, server_seed, params=params or {}))
        if trouble := troubles.of(0):
            raise trouble.exception()
        return hashes[0]

    def roll(
        self,
        server_seed: str,
        client_seed: str | None = None,
        nonce: int | None = None,
        params: Params | None = None,
    ) -> Outcome:
        """The result of one bet. Raises `UndefinedOutcomeError` if the scheme gives none."""
        batch = self._one_bet(server_seed, client_seed, nonce, params)
        if self._lookahead and (ahead := self._lookahead.outcome(batch)) is not None:
            return ahead
        outcomes = self._run(self._completed(batch)).outcomes
        if trouble := outcomes.troubles.of(0):
            raise trouble.exception()
        outcome = outcomes.tolist()[0]
        assert outcome is not None
        return outcome

    def roll_range(
        self, server_seed: str, client_seed: str | None, nonces: range, params: Params | None = None
    ) -> Outcomes:
        """The results of one seed pair for a range of nonces."""
        return Outcomes.joined(list(self.roll_chunks(server_seed, client_seed, nonces, params)))

    def roll_chunks(
        self, server_seed: str, client_seed: str | None, nonces: range, params: Params | None = None
    ) -> Iterator[Outcomes]:
        """As `roll_range`, a few thousand bets at a time, in constant memory."""
        for nonce in (*nonces[:1], *nonces[-1:]):
            _check_nonce(nonce)
        first = self._completed(self._one_bet(server_seed, client_seed, 0, params))

        def compute(rows: slice) -> Chunk:
            part = nonces[rows]
            numbers = np.arange(len(part)) * part.step + part.start
            chunk = self._run(replace(first, rows=len(part), nonce=numbers, job=len(nonces)))
            for trouble, found in chunk.outcomes.troubles.items():
                if trouble.error is not UndefinedOutcomeError and len(found) == len(part):
                    raise trouble.exception()
            return chunk

        yield from in_chunks(len(nonces), compute)

    def explain(
        self,
        server_seed: str,
        client_seed: str | None = None,
        nonce: int | None = None,
        params: Params | None = None,
    ) -> Explanation:
        """One bet from its seeds to its result. This shows the server seed."""
        batch = self._completed(self._one_bet(server_seed, client_seed, nonce, params))
        committed = (
            self.committer and self.committer.names & self.params.keys() <= batch.params.keys()
        )
        commitment = self.commit(server_seed, batch.params) if committed else None
        with self.faults_located():
            explanation = self.calculation.explain(batch, self.id, commitment)
            settings = {**self.constants, **batch.params}
            if self.board and not explanation.trouble and self.board.names <= settings.keys():
                return replace(explanation, board=self.board.rows(explanation.outcome, settings))
        return explanation

    def compute(self, batch: Batch) -> Outcomes:
        """The results of any bets, given as columns. A row's failure stays in that row."""
        return Outcomes.joined(list(self.compute_chunks(batch)))

    def compute_chunks(self, batch: Batch) -> Iterator[Outcomes]:
        """As `compute`, a few thousand rows at a time."""
        batch = self._completed(batch)
        yield from in_chunks(batch.rows, lambda rows: self._run(batch.take(rows)))

    def commitments(self, batch: Batch) -> tuple[list[str], Troubles]:
        """`commit` for each row of a batch."""
        committer = self.chain.link if self.chain else self.committer
        if committer is None:
            raise InputError(f"{self.id} has no commitment")
        params = self._read_params(batch.params, committer.names)
        batch = replace(batch, params=params, server_seed=self._server_seeds(batch))
        inputs = Inputs(batch, self.constants)
        try:
            return committer.hashes(inputs), inputs.troubles
        except UnevenBatchError:
            alone = [self.commitments(batch.take(slice(row, row + 1))) for row in range(batch.rows)]
        for row, (_, troubles) in enumerate(alone):
            inputs.troubles.include(troubles, np.array([row]))
        return [hashes[0] for hashes, _ in alone], inputs.troubles

    def read_params(self, given: Params) -> dict[str, Any]:
        """The parameters, checked and with defaults. The player's choices are let pass."""
        choices = ["target", "condition", *self.bet.params] if self.bet else []
        refuse_unknown(given, list(dict.fromkeys([*self.params, *choices])))
        values = self._read_params(given, self.needed_params)
        run = Run(1, Troubles(1), exact=True)
        for requirement in self.requires:
            with self.faults_located(), formula_at("requires"):
                if not truth(evaluate(requirement, run, {**self.constants, **values})):
                    raise InputError(f"{self.id} needs {requirement.text}")
        return values

    @contextmanager
    def faults_located(self) -> Iterator[None]:
        """Give a fault that shows only when a formula runs its file and line."""
        try:
            yield
        except FormulaError as error:
            raise SchemeError([self.definition.problem(error.key, str(error))]) from None

    @cached_property
    def _lookahead(self) -> Lookahead | None:
        # A plugin's function of one bet gains nothing from a batch.
        useful = "nonce" in self.inputs and self.calculation.in_columns
        return Lookahead(self.compute) if useful else None

    def _run(self, batch: Batch) -> Chunk:
        with self.faults_located():
            return self.calculation.run(batch)

    def _read_params(self, given: Params, needed: frozenset[str]) -> dict[str, Any]:
        columns = {k: v for k, v in given.items() if isinstance(v, np.ndarray | Coded)}
        if shared := sorted(self.batch_params & columns.keys()):
            raise InputError(f"{shared[0]} must be the same for all the bets of a batch")
        declared = {name: it for name, it in self.params.items() if name not in columns}
        return {**formula_values(read_parameters(declared, given, needed)), **columns}

    def _completed(self, batch: Batch) -> Batch:
        """The batch with its defaults filled in and its parameters checked."""
        client_seed = (
            self.defaults.get("client_seed") if batch.client_seed is None else batch.client_seed
        )
        nonce: int | Array | None = batch.nonce
        if nonce is None and "nonce" in self.defaults:
            nonce = int(self.defaults["nonce"])
        if client_seed is None and "client_seed" in self.inputs:
            raise InputError(f"{self.id} needs a {'salt as its ' * bool(self.chain)}client seed")
        if nonce is None and "nonce" in self.inputs:
            raise InputError(f"{self.id} needs a nonce")
        params = self.read_params(batch.params)
        return Batch(batch.rows, self._server_seeds(batch), client_seed, nonce, params, batch.job)

    def _server_seeds(self, batch: Batch) -> str | Coded[str] | HexRows | Array:
        seeds = batch.server_seed
        if not self.chain or isinstance(seeds, HexRows):
            return seeds
        if isinstance(seeds, np.ndarray):
            return np.frombuffer(seeds.tobytes().lower(), np.uint8).reshape(seeds.shape)
        return seeds.lower() if isinstance(seeds, str) else seeds.compact().map(str.lower)

    def _one_bet(
        self, server_seed: str, client_seed: str | None, nonce: int | None, params: Params | None
    ) -> Batch:
        self._check_seed(server_seed, "server seed")
        if client_seed is not None and "client_seed" in self.inputs:
            self._check_seed(client_seed, "client seed")
        if nonce is not None:
            nonce = _check_nonce(nonce)
        return Batch(1, server_seed, client_seed, nonce, params or {})

    @staticmethod
    def _check_seed(seed: object, label: str) -> None:
        if not isinstance(seed, str):
            raise InputError(f"the {label} must be text, not {type(seed).__name__}")
        if not seed:
            raise InputError(f"the {label} is empty")


def _check_nonce(nonce: object) -> int:
    if isinstance(nonce, bool) or not isinstance(nonce, int | np.integer):
        raise InputError(f"the nonce must be a whole number, not {type(nonce).__name__}")
    if nonce < 0:
        raise InputError(f"the nonce cannot be negative, got {nonce}")
    if nonce >= MAX_NONCE:
        raise InputError("the nonce is beyond the limit of 18 digits")
    return int(nonce)
