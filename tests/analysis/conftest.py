import itertools
import json

import pytest

import pfschemes

BASE = {
    "title": "A scheme under test",
    "commitment": {"algorithm": "sha256", "of": "{server_seed}"},
    "message": "{client_seed}:{nonce}:{cursor}",
    "digest": {"algorithm": "hmac-sha256", "key": "{server_seed}"},
}


@pytest.fixture
def scheme_file(tmp_path):
    """Writes a scheme with these keys, and gives its path."""
    numbers = itertools.count()

    def write(outcome, **keys):
        path = tmp_path / f"scheme-{next(numbers)}.yaml"
        path.write_text(json.dumps({**BASE, "outcome": outcome, **keys}))
        return path

    return write


@pytest.fixture
def analysed(scheme_file):
    def call(outcome, given=None, rounds=None, **keys):
        return pfschemes.analyze(scheme_file(outcome, **keys), given, rounds=rounds)

    return call
