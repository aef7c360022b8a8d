import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from histories import dice, sha256

SEED = "0f" * 32


class Served(NamedTuple):
    url: str
    log: Path
    temporary_folder: Path


@pytest.fixture
def dice_bet():
    """Makes the form of an honest bet on Stake's dice, worked out without pfschemes."""

    def make(client_seed="lucky", nonce=7):
        return {
            "server_seed": SEED,
            "commitment": sha256(SEED),
            "client_seed": client_seed,
            "nonce": str(nonce),
            "outcome": f"{dice(SEED, client_seed, nonce, 'sha256'):.2f}",
        }

    return make


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """`pfschemes serve` in a process of its own, with an upload limit of 5 MB."""
    folder = tmp_path_factory.mktemp("served")
    log, temporary = folder / "log", folder / "tmp"
    temporary.mkdir()
    command = [sys.executable, "-m", "pfschemes", "serve", "--port", "0", "--max-upload", "5"]
    environment = {**os.environ, "TMPDIR": str(temporary), "XDG_CONFIG_HOME": str(folder)}
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, env=environment, text=True
        ) as process,
    ):
        try:
            yield Served(re.search(r"http://\S+", process.stdout.readline())[0], log, temporary)
        finally:
            process.terminate()
