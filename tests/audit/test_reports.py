import hashlib
import os
import subprocess
import sys

import pytest

from histories import bets, wins, with_money, write_csv
from pfschemes import verify
from pfschemes.audit.profit import profit_curves

HOSTILE = "<script>alert(1)</script>\x1b[2J"


@pytest.fixture
def cheated(tmp_path):
    rows = with_money(bets(range(60), client=HOSTILE))
    wins(rows)[3]["payout"] = "0"
    rows[7]["outcome"] = 100.5
    rows[8]["outcome"] = HOSTILE
    return write_csv(tmp_path / "bets.csv", rows[:30] + rows[32:])


def test_html_has_the_evidence_and_keeps_text_as_text(cli, cheated, tmp_path):
    assert cli("verify", cheated, "--report", tmp_path / "report.html").code == 1
    page = (tmp_path / "report.html").read_text()
    assert hashlib.sha256(cheated.read_bytes()).hexdigest() in page
    assert "floor(fraction() * 10001) / 100 =" in page
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert not any(text in page for text in ("<script", "src=", "href=", "url("))


def test_a_report_never_overwrites_its_input(cli, cheated):
    before = cheated.read_bytes()
    assert cli("verify", cheated, "--report", cheated).code == 2
    assert cheated.read_bytes() == before


def test_the_terminal_gets_no_control_characters(cli, cheated):
    output = cli("verify", cheated).out
    assert "\\x1b[2J" in output
    assert "\x1b" not in output


def test_many_bad_rows_fit_one_screen_and_json_has_them_all(cli, tmp_path):
    rows = [{**row, "outcome": (row["outcome"] * 7 + 3) % 100 + 0.005} for row in bets(range(3000))]
    path = write_csv(tmp_path / "bets.csv", rows)
    assert len(cli("verify", path).out.splitlines()) < 25
    assert len(cli("verify", path, "--json").json["findings"]) == 3000


def test_json_is_the_same_in_every_process(cheated):
    command = [sys.executable, "-m", "pfschemes", "verify", "--json", cheated]
    runs = [
        subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONHASHSEED": it})
        for it in "12"
    ]
    assert runs[0].stdout == runs[1].stdout != b""


def test_expected_profit_is_the_house_edge():
    rows = [
        {**row, "stake": "1", "payout": str(2 * (row["outcome"] < 49.5))}
        for row in with_money(bets(range(1000)))
    ]
    [curve] = profit_curves(verify(rows))
    assert curve.profit[-1] == 2 * len(wins(rows)) - 1000
    assert curve.expected[-1] == pytest.approx(-10.1, abs=2)
    assert curve.high[-1] - curve.expected[-1] == pytest.approx(1.96 * 1000**0.5, rel=0.01)
