"""Runs formulas on columns, and the same bets one by one in plain Python."""

import hmac
from fractions import Fraction

import numpy as np

from pfschemes import Catalogue
from pfschemes._util.row_errors import RowErrors
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.functions import BUILT_IN
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import parse
from pfschemes.formula.values import python_values

SERVER, CLIENT = "server seed", "client seed"
ONE_DIGEST = "{client_seed}:{nonce}"


def column(values):
    if all(isinstance(value, float) for value in values):
        return np.array(values)
    return np.array(values, np.int64 if all(abs(value) < 2**63 for value in values) else object)


def calculate(text, *, exact=False, **names):
    """The formula's value in each row, or None where it is undefined."""
    rows = max([1, *(len(value) for value in names.values() if isinstance(value, np.ndarray))])
    run = Run(rows, RowErrors(rows), exact=exact)
    values = python_values(evaluate(parse(text, names, BUILT_IN, reads=False), run, names), rows)
    return [None if bad else value for value, bad in zip(values, run.errors.mask, strict=True)]


def scheme(outcome, **keys):
    defaults = {
        "message": "{client_seed}:{nonce}:{cursor}",
        "digest": {"algorithm": "hmac-sha256", "key": "{server_seed}"},
    }
    return Catalogue().define("test/game", {**defaults, "outcome": outcome, **keys}, validate=False)


def rolls(outcome, count=50, **keys):
    return scheme(outcome, **keys).roll_range(SERVER, CLIENT, range(count)).tolist()


def decimal(double):
    return Fraction(repr(double))


class EndedError(Exception):
    pass


class Bits:
    """One bet's stream as a string of 0 and 1. `cursors` is None for a single digest."""

    def __init__(self, nonce, cursors=range(40)):
        suffixes = [""] if cursors is None else [f":{cursor}" for cursor in cursors]
        messages = (f"{CLIENT}:{nonce}{suffix}".encode() for suffix in suffixes)
        data = b"".join(hmac.digest(SERVER.encode(), message, "sha256") for message in messages)
        self.text = "".join(f"{byte:08b}" for byte in data)
        self.position = 0

    def at(self, start, width):
        if start < 0 or start + width > len(self.text):
            raise EndedError
        return int(self.text[start : start + width], 2)

    def read(self, width, below=None):
        while True:
            value = self.at(self.position, width)
            self.position += width
            if below is None or value < below:
                return value

    def randint(self, n):
        return int(self.read(32) / 2**32 * n)


def by_hand(function, count=50, **stream):
    """`function(bits)` for each nonce, or None where the stream ends."""

    def one(nonce):
        try:
            return function(Bits(nonce, **stream))
        except EndedError:
            return None

    return [one(nonce) for nonce in range(count)]
