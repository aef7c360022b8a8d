"""A scheme, ready to commit and to roll."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowError, RowErrors
from pfschemes.batches import Batch, BetColumns, HexRows, Outcome, Outcomes, with_random_seeds
from pfschemes.errors import (
    InputError,
    PfschemesError,
    SchemeError,
    UndefinedOutcomeError,
    UnevenBatchError,
)
from pfschemes.formula.arithmetic import truth
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Formula
from pfschemes.plugins import Registration, built_in
from pfschemes.schemes import adapters
from pfschemes.schemes.bets import BetRule, Settlement
from pfschemes.schemes.calculation import Calculation, Chain, Chunk, in_chunks
from pfschemes.schemes.definition import Definition
from pfschemes.schemes.explain import Board, Explanation
from pfschemes.schemes.lookahead import Lookahead
from pfschemes.schemes.mapping import FormulaError, formula_at
from pfschemes.schemes.parameters import Parameter, formula_values, read_parameters, refuse_unknown
from pfschemes.schemes.spec import Result, Spec, StatedDoubt, Vector, infer_die, infer_edge

MAX_NONCE = 10**18
_SAMPLE_ROWS = 512
# These suit a scheme that reads a seed as text, as hex or, for the client's, as a number.
_ANY_SERVER_SEED, _ANY_CLIENT_SEED = "5eed" * 16, "12345678"
Params = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Scheme(Spec):
    """How one game turns seeds into a result. Get one with `pfschemes.get_scheme`."""

    definition: Definition
    calculation: Calculation
    params: Mapping[str, Parameter]
    requires: tuple[Formula, ...]
    committer: Registration | None
    # Why the commitment rule may be wrong, if the operator does not state it.
    commitment_doubt: str | None
    chain: Chain | None
    accept: Formula | None
    doubt: StatedDoubt | None
    bet: BetRule | None
    board: Board | None

    def __repr__(self) -> str:
        return f"<Scheme {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Parts hold plugins, so another process builds its own from the definition.
        return self.definition.rebuild, (self.definition,)

    @property
    def constants(self) -> Mapping[str, Any]:
        return self.calculation.constants

    @property
    def has_commitment(self) -> bool:
        """True if the site shows a hash of the server seed before betting. A chain has none."""
        return self.committer is not None

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """Which of `server_seed`, `client_seed` and `nonce` the result depends on."""
        names = self.calculation.digest.uses
        return ("server_seed", *(name for name in ("client_seed", "nonce") if name in names))

    @cached_property
    def batch_params(self) -> frozenset[str]:
        """The parameters that formulas name, which all the bets of a batch must share."""
        tests = (*self.requires, self.accept, self.doubt.when if self.doubt else None)
        names = self.calculation.mapping.uses.union(*(test.names for test in tests if test))
        return names & self.params.keys()

    @cached_property
    def needed_params(self) -> frozenset[str]:
        """The parameters without which there is no outcome."""
        names = self.batch_params | self.calculation.digest.uses | {self.calculation.cursor.start}
        return frozenset(name for name in self.params if name in names)

    @cached_property
    def result(self) -> Result:
        """The fair game that the outcome stands for. What the scheme leaves out is inferred."""
        return self.result_with({})

    def result_with(self, params: Params) -> Result:
        """As `result`, for parameters that may change the range of a die."""
        result, formulas = self.stated_result, self.calculation.formulas
        lacks_range = None in (result.minimum, result.maximum, result.step)
        if result.kind is None or (result.kind == "die" and lacks_range):
            sample = self.sample(_SAMPLE_ROWS, params)
            result = infer_die(result, sample, in_parts=self.nonces.part is not None)
        return infer_edge(result, formulas.formulas if formulas else ())

    @cached_property
    def gives_text(self) -> bool:
        """True if an outcome is one piece of text, whose items are then its characters."""
        sample = self.sample(1)
        return sample is not None and isinstance(sample.tolist()[0], str)

    def example_bet(self) -> Batch:
        """A bet that the scheme should accept: the first vector's, if there is one."""
        vector = self.vectors[0] if self.vectors else Vector(_ANY_SERVER_SEED, None)
        params = {name: self.params[name].example for name in self.needed_params}
        client_seed = vector.client_seed or self.defaults.get("client_seed", _ANY_CLIENT_SEED)
        return Batch(1, vector.server_seed, client_seed, 1, {**params, **(vector.params or {})})

    def sample(self, rows: int, params: Params | None = None) -> Outcomes | None:
        """The example bet on this many fixed random seeds, or None if it cannot be rolled."""
        bet = self.example_bet()
        bet = replace(bet, params={**bet.params, **(params or {})})
        with suppress(PfschemesError):
            return self.compute(with_random_seeds(bet, rows, b"sample"))
        return None

    def commit(self, server_seed: str, params: Params | None = None) -> str:
        """The hash that the site shows before betting. On a chain: the previous round's hash."""
        self._check_seed(server_seed, "server seed")
        hashes, errors = self.commitments(Batch(1, server_seed, params=params or {}))
        errors.raise_first()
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
        outcomes.errors.raise_first()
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
            for failure, found in chunk.outcomes.errors.items():
                if failure.kind is not UndefinedOutcomeError and len(found) == len(part):
                    raise failure.exception()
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
            self.committer and self.committer.uses & self.params.keys() <= batch.params.keys()
        )
        commitment = self.commit(server_seed, batch.params) if committed else None
        with self.faults_located():
            explanation = self.calculation.explain(batch, self.id, commitment)
            settings = {**self.constants, **batch.params}
            if self.board and not explanation.error and self.board.names <= settings.keys():
                return replace(explanation, board=self.board.rows(explanation.outcome, settings))
        return explanation

    def compute(self, batch: Batch) -> Outcomes:
        """The results of any bets, given as columns. A row's failure stays in that row."""
        return Outcomes.joined(list(self.compute_chunks(batch)))

    def compute_chunks(self, batch: Batch) -> Iterator[Outcomes]:
        """As `compute`, a few thousand rows at a time."""
        batch = self._completed(batch)
        yield from in_chunks(batch.rows, lambda rows: self._run(batch.take(rows)))

    def commitments(self, batch: Batch) -> tuple[list[str], RowErrors]:
        """`commit` for each row of a batch."""
        committer = built_in(self.chain.link) if self.chain else self.committer
        if committer is None:
            raise InputError(f"{self.id} has no commitment")
        params = self._read_params(batch.params, committer.uses)
        batch = replace(batch, params=params, server_seed=self._server_seeds(batch))
        inputs = BetColumns(batch, self.constants)
        try:
            return adapters.commitments(committer, inputs), inputs.errors
        except UnevenBatchError:
            alone = [self.commitments(batch.take(slice(row, row + 1))) for row in range(batch.rows)]
        for row, (_, errors) in enumerate(alone):
            inputs.errors.include(errors, np.array([row]))
        return [hashes[0] for hashes, _ in alone], inputs.errors

    def settle(self, outcomes: Outcomes | Array, terms: Params, stake: Any = 1) -> Settlement:
        """Who wins and what is due, by the bet rule. Terms and the stake may be columns."""
        if self.bet is None:
            raise InputError(f"{self.id} has no bet rule")
        if isinstance(outcomes, np.ndarray):
            outcomes = Outcomes(len(outcomes), outcomes, (), RowErrors(len(outcomes)))
        with self.faults_located():
            return self.bet.settle(outcomes, terms, stake)

    def read_params(self, given: Params) -> dict[str, Any]:
        """The parameters, checked and with defaults. The player's choices are ignored."""
        choices = ["target", "condition", *self.bet.params] if self.bet else []
        refuse_unknown(given, list(dict.fromkeys([*self.params, *choices])))
        values = self._read_params(given, self.needed_params)
        run = Run(1, exact=True)
        for requirement in self.requires:
            with self.faults_located(), formula_at("requires"):
                if not truth(evaluate(requirement, run, {**self.constants, **values})):
                    raise InputError(f"{self.id} needs {requirement.text}")
        return values

    @contextmanager
    def faults_located(self) -> Iterator[None]:
        """Raise a formula's fault at run time as a `SchemeError`, with its file and line."""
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
        columns = {
            name: value for name, value in given.items() if isinstance(value, np.ndarray | Coded)
        }
        if shared := sorted(self.batch_params & columns.keys()):
            raise InputError(f"{shared[0]} must be the same for all the bets of a batch")
        declared = {name: self.params[name] for name in self.params if name not in columns}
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
            needed = "a salt as its client seed" if self.chain else "a client seed"
            raise InputError(f"{self.id} needs {needed}")
        if nonce is None and "nonce" in self.inputs:
            raise InputError(f"{self.id} needs a nonce")
        params = self.read_params(batch.params)
        seeds = self._server_seeds(batch)
        return replace(
            batch, server_seed=seeds, client_seed=client_seed, nonce=nonce, params=params
        )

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


def commitments_of(
    scheme: Scheme, seeds: Iterable[str], params: Mapping[str, Any]
) -> dict[str, str | RowError]:
    """Each distinct seed with its commitment, or with the reason why it has none.

    On a chain, a seed's commitment is the previous round's hash.
    """
    distinct = list(dict.fromkeys(seeds))
    if not distinct:
        return {}
    batch = Batch(len(distinct), Coded(distinct, np.arange(len(distinct))), params=params)
    try:
        hashes, errors = scheme.commitments(batch)
    except PfschemesError as error:
        return dict.fromkeys(distinct, RowError(type(error), str(error)))
    found: dict[str, str | RowError] = dict(zip(distinct, hashes, strict=True))
    for failure, rows in errors.items():
        found.update((distinct[row], failure) for row in rows.tolist())
    return found
