import math

import pytest

import pfschemes_lua
from pfschemes import Source

SEEDS = {"server_seed": "dicesim-example-server-seed-0001", "client_seed": "my-client-seed"}


@pytest.fixture(autouse=True)
def _no_progress_lines(monkeypatch):
    """On a busy machine even a short run would show progress, ahead of the messages under test."""
    monkeypatch.setattr("pfschemes.cli.output._QUIET_SECONDS", math.inf)


@pytest.fixture
def play():
    """Runs a script, and gives the run's summary with the printed lines under "printed"."""

    def run(script, **options):
        printed = []
        source = Source("test.lua", script if isinstance(script, bytes) else script.encode())
        options = {**SEEDS, "bets": 5, "balance": "100", **options}
        summary = pfschemes_lua.simulate(source, on_print=printed.append, **options).summary
        return {**summary, "printed": printed}

    return run


@pytest.fixture
def prints(play):
    """The lines that some top-level code prints."""
    return lambda code, **options: play(
        f"chance = 50 nextbet = 1 function dobet() end {code}", bets=1, **options
    )["printed"]


@pytest.fixture
def simulate(cli, tmp_path):
    """Runs `pfschemes simulate` on a script's text, or on its path."""

    def run(script, *options, bets=200, balance=1):
        if isinstance(script, str):
            (tmp_path / "test.lua").write_text(script, encoding="utf-8")
            script = tmp_path / "test.lua"
        seeds = ("--server-seed", SEEDS["server_seed"], "--client-seed", SEEDS["client_seed"])
        return cli("simulate", script, *seeds, "--bets", bets, "--balance", balance, *options)

    return run
