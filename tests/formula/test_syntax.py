"""What is refused, and in which words."""

import re

import pytest

from formula.harness import rolls, scheme
from pfschemes import SchemeError

AT_LOAD = {
    "().__class__": "an attribute is not allowed",
    "'a'.upper()": "an attribute is not allowed",
    "__import__('os')": 'unknown function "__import__"',
    "(lambda: 1)()": "only a function can be called",
    "f'{1}'": "JoinedStr is not allowed",
    "(x := 1)": "NamedExpr is not allowed",
    "range(5)[1:2]": "Slice is not allowed",
    "max(*[1, 2])": "Starred is not allowed",
    "max(**1)": "give each keyword once",
    "None": '"None" is not allowed',
    "1j": '"1j" is not allowed',
    "1e999": "too large for a double",
    "0x" + "f" * 2000: "wider than 4,096 bits",
    "2 ^ 3": "for a power, write **",
    "1 < 2 < 3": 'join two comparisons with "and"',
    "[i for i in range(3) if i]": 'no "if"',
    "[i for i in range(3)][i]": 'unknown name "i"',
    "server_seed": 'unknown name "server_seed"',
    "flor(1)": 'did you mean "floor"?',
    "floor()": "missing a required argument",
    "floor(run=1)": "floor():",
    "1 +": "cannot read the formula",
    "1\0": "cannot read the formula",
    "-" * 3000 + "1": "nested deeper",
    "(" * 300 + "1" + ")" * 300: "cannot read the formula",
    "1+" * 3000 + "1": "longer than the limit",
    "bits(8) if 1 else 0": "cannot sit in a branch",
    "1 and randint(2)": "cannot sit in a branch",
    "0 or [fraction() for i in range(2)]": "cannot sit in a branch",
    "bits(8, below=3, otherwise=bits(8))": "cannot sit in a branch",
}
WHEN_RUN = {
    "range(bits(2))": "may depend on parameters, but not on the digest",
    "draw(range(3), 4)": "within the limits of 0 and 3",
    "[[1], [2, 3]][bits(1)]": "items of one shape",
    "2 ** 0.5": "whole numbers only",
    "[1, 2][fraction()]": "must be a whole number",
    "'a' * 10": "expected a number, got text",
    "[1] * 10": "expected a number, got a list",
    "'a' < 1": "no order",
    "bits(8, below='a')": "expected a number, got text",
    "bits(8, below=3, at=0)": "not both",
    "join([0.5])": "text and whole numbers",
    "shuffle([1], start='middle')": 'start="front" or start="back"',
}


@pytest.mark.parametrize(("text", "words"), AT_LOAD.items(), ids=[text[:30] for text in AT_LOAD])
def test_refused_at_load(text, words):
    with pytest.raises(SchemeError, match=f"outcome: .*{re.escape(words)}"):
        scheme(text)


@pytest.mark.parametrize(("text", "words"), WHEN_RUN.items())
def test_refused_when_it_runs(text, words):
    with pytest.raises(SchemeError, match=f"outcome: .*{re.escape(words)}"):
        rolls(text)


def test_a_read_at_a_place_may_sit_in_a_branch():
    assert rolls("bits(8, at=0) if bits(1, at=9) else bits(8, at=0)") == rolls("bits(8)")


def test_randint_cannot_choose_and_a_bet_rule_cannot_read():
    with pytest.raises(SchemeError) as refusal:
        scheme("1", randint="pick([1])", bet={"wins": "bits(1)"})
    assert "randint cannot use it" in refusal.value.problems[0]
    assert "reads the digest" in refusal.value.problems[1]
