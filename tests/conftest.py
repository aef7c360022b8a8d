import os
from unittest import mock

import pytest

from pfschemes.cli.main import run
from support import Result


@pytest.fixture(autouse=True)
def _own_environment(tmp_path_factory):
    """Keep the user's own schemes out of the tests, and one test's options out of the next."""
    config = str(tmp_path_factory.getbasetemp() / "config")
    with mock.patch.dict(os.environ, XDG_CONFIG_HOME=config, PFSCHEMES_SCHEMES_DIR=""):
        os.environ.pop("COLUMNS", None)
        yield


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process."""

    def call(*arguments):
        capsys.readouterr()
        with mock.patch.dict(os.environ):
            code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return call
