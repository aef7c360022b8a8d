"""The quick way to read JSON Lines gives what Python's own parser does, or stands aside."""

import json
import random

import pytest

from pfschemes.histories.arrow_json import regular_block
from pfschemes.histories.blocks import record_blocks
from pfschemes.sources import JSON_DECODER, Record

VALUES = {
    "server_seed": ["abc", "", " a, b: {c} ", "ü"],
    "client_seed": [123, 10**30, None],
    "nonce": [0, 17, 1e21, -1],
    "outcome": [1.5, [1, 2], [], None, True],
    "stake": ["0.10", "1"],
    "payout": [0, 0.25],
    "params": [{"risk": "low", "rows": 8}, {"picks": [1, 2], "side": "x"}],
    "currency": [["2H", "KS"], ["AS", "AD"]],
}


def lines_of(chance):
    keys = chance.sample(list(VALUES), chance.randint(1, len(VALUES)))
    style = {"separators": chance.choice([(",", ":"), (", ", ": ")]), "ensure_ascii": False}
    return [json.dumps({it: chance.choice(VALUES[it]) for it in keys}, **style) for _ in range(6)]


def columns(block):
    cells = {name: block.cells(name) for name in block.places.keys() & VALUES.keys()}
    return {name: (it.coded().tolist(), it.text(1)) for name, it in cells.items()}, [*block.lines]


def by_python(lines):
    records = [Record(JSON_DECODER.decode(it), line) for line, it in enumerate(lines, 1)]
    return columns(next(record_blocks(records, {})))


@pytest.mark.parametrize("seed", range(60))
def test_regular_lines_are_read_the_same(seed):
    chance = random.Random(seed)
    lines, end = lines_of(chance), chance.choice(["\n", "\r\n"])
    assert columns(regular_block(end.join(lines) + end * (seed % 2), {}, 0)) == by_python(lines)


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_line_is_never_misread(seed):
    chance, taken = random.Random(seed), 0
    for _ in range(200):
        lines, row = lines_of(chance), chance.randrange(6)
        at = chance.randrange(len(lines[row]))
        new = chance.choice(["", *'"\\,:{}[]0.e- x\n', '""', ', "nonce": 1'])
        lines[row] = lines[row][:at] + new + lines[row][at + chance.randrange(3) :]
        if block := regular_block("\n".join(lines), {}, 0):
            taken += 1
            assert columns(block) == by_python("\n".join(lines).strip("\n").split("\n"))
    assert 0 < taken < 200
