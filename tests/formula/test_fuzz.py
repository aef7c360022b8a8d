"""Random formulas give a result or a clear error, and the same result in any batch.

Set FUZZ_ROUNDS to search for longer.
"""

import contextlib
import json
import os
import random

import numpy as np
import pytest

from formula.generator import CONSTANTS, STEPS, formula
from formula.harness import CLIENT, ONE_DIGEST, SERVER, calculate, column, scheme
from pfschemes import Batch, Coded, PfschemesError, SchemeError
from pfschemes.formula.functions import BUILT_IN
from pfschemes.formula.syntax import parse
from pfschemes.formula.values import take_rows

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "400"))
ROWS = 12
WORDS = """x for in if else and or not lambda None await yield __class__ 1 0 1e999 0x1f 1j 1_0 b''
f'{x}' + - * / // % ** ( ) [ ] { } , . : := = == < ~ @ | ; # ' " \\ ..."""
TOKENS = [*BUILT_IN, *WORDS.split(), "\n", "\r", "\0", "\ud800", "\xe9", "\uff19", " "]


def test_any_run_of_tokens_parses_or_is_refused():
    chance, parsed = random.Random(1), 0
    for _ in range(10 * ROUNDS):
        text = chance.choice(["", " "]).join(chance.choices(TOKENS, k=chance.randint(0, 6)))
        with contextlib.suppress(PfschemesError):
            parse(text, ["x"], BUILT_IN)
            parsed += 1
    assert 0 < parsed < ROUNDS


def test_any_function_takes_any_arguments_or_refuses_them():
    chance, rolled = random.Random(2), 0
    values = [*STEPS, *CONSTANTS, "0", "2", "-1", "0.5", "2**80", '"up"', "[]", "[[]]", "a > 1"]
    keywords = ["", "", "", "", "at=", "below=", "otherwise=", "digits=", "ties=", "start="]
    for _ in range(2 * ROUNDS):
        named = sorted(chance.choices(keywords, k=chance.randint(1, 3)))
        arguments = ", ".join(keyword + chance.choice(values) for keyword in named)
        text = f"{chance.choice(list(BUILT_IN))}({arguments})"
        with contextlib.suppress(SchemeError), _noting(text):
            scheme(text, steps=STEPS, constants=CONSTANTS).explain(SERVER, CLIENT, 1).lines()
            rolled += 1
    assert rolled > ROUNDS // 20


@pytest.mark.parametrize("keys", [{}, {"message": ONE_DIGEST}, {"cursor": {"per": "choice"}}])
def test_a_result_never_depends_on_the_rest_of_its_batch(keys):
    compared = 0
    for seed in range(ROUNDS // 2):
        text = formula(f"{seed}{keys}")
        with _noting(text):
            try:
                game = scheme(text, steps=STEPS, constants=CONSTANTS, **keys)
                together = game.roll_range(SERVER, CLIENT, range(ROWS)).tolist()
            except SchemeError:
                continue
            parts = [np.array(nonces) for nonces in ([0], [1], [2], [11, 3, 7])]
            for nonces in parts:
                apart = game.compute(Batch(len(nonces), SERVER, CLIENT, nonces)).tolist()
                # As JSON, so that 1 and 1.0 count as different.
                assert json.dumps(apart) == json.dumps([together[nonce] for nonce in nonces])
            compared += 1
    assert compared > ROUNDS // 4


def test_an_exact_result_never_depends_on_the_rest_of_its_batch():
    columns = {
        "a": column([0, 1, 2, 3]),
        "b": column([-(2**39), 7, 0, 2**38]),
        "wide": column([1, 2**64 - 1, 2**63, 12]),
        "f": column([0.25, 1 / 3, 1e-20, 72.52]),
        "card": Coded(CONSTANTS["deck"], np.arange(4)),
        "hand": [column([0, 1, 2, 3]), column([5, 4, 3, 2])],
    }
    compared = 0
    for seed in range(ROUNDS):
        text = formula(seed, reads=False)
        if "4000" in text or "e308" in text:
            continue
        with _noting(text):
            try:
                together = calculate(text, exact=True, **columns, **CONSTANTS)
            except PfschemesError:
                continue
            for row in range(4):
                own = {name: take_rows(value, [row]) for name, value in columns.items()}
                assert str(calculate(text, exact=True, **own, **CONSTANTS)) == str([together[row]])
            compared += 1
    assert compared > ROUNDS // 2


@contextlib.contextmanager
def _noting(text):
    try:
        yield
    except Exception as error:
        error.add_note(f"formula: {text}")
        raise
