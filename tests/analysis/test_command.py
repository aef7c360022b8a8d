"""`pfschemes analyze` as a user meets it."""

import shlex

import pytest

import pfschemes
from support import code_blocks


def test_json_has_the_contracts_keys(cli):
    result = cli("analyze", "bustabit/crash", "-p", "target=2", "--rounds", "2e3", "--json")
    assert result.code == 0
    assert (result.json["rounds"], result.json["biased"]) == (2000, False)
    assert (result.json["rtp"], result.json["rtp_method"]) == (pytest.approx(0.99), "exact")


def test_a_bias_still_exits_with_0(cli, scheme_file):
    result = cli("analyze", scheme_file("bits(8) % 100"), "--json")
    assert (result.code, result.json["biased"], result.json["rtp"]) == (0, True, None)


def test_chosen_values_are_named(cli):
    assert (
        "rows=8, risk=low\n  Chosen for you: rows and risk." in cli("analyze", "stake/plinko").out
    )


@pytest.mark.parametrize("scheme", ["stake/dice", "stake/mines", "bcgame/keno", "gamdom/crash"])
def test_a_single_round_accuses_nobody(cli, scheme):
    result = cli("analyze", scheme, "--rounds", 1, "--json")
    assert (result.json["rounds"], result.json["biased"]) == (1, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stake/dice --rounds 0", "rounds"),
        ("stake/dice --rounds many", "whole number"),
        ("stake/dice --false-alarm-rate 2", "false-alarm rate"),
        ("stake/dice -p target=150", "the bet rule needs"),
        ("stake/dice -p target=high", "target"),
        ("stake/dice -p condition=sideways", "over or under"),
        ("stake/dice -p taget=2", 'did you mean "target"'),
        ("stake/dice -p stake=0", "stake"),
        ("stake/mines -p mines=25", "from 1 to 24"),
        ("stake/dice --report no/such/folder.html", "no folder"),
    ],
)
def test_wrong_calls(cli, arguments, message):
    result = cli("analyze", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_parameter_that_cannot_be_guessed_is_asked_for(cli, scheme_file):
    path = scheme_file("floor(fraction() * scale)", params={"scale": {"type": "number"}})
    assert "-p scale=" in cli("analyze", path).err


def test_rounds_without_an_outcome_are_counted(analysed):
    analysis = analysed("[5, 6, 7][randint(4)]", rounds=20_000)
    assert analysis.undefined == pytest.approx(5000, abs=300)
    assert analysis.distribution is None


def test_progress_reaches_the_end():
    calls = []
    pfschemes.analyze("stake/roulette", rounds=5000, progress=lambda *call: calls.append(call))
    assert calls[-1] == ("simulating", 5000, 5000)


def test_the_report_has_charts_and_keeps_text_as_text(cli, scheme_file, tmp_path):
    bet = {"params": {"k": {"type": "integer", "minimum": 1, "maximum": 3}}, "multiplier": "1 / k"}
    path = scheme_file("pick(['<i>', '<b>'])", title="<script>", bet=bet)
    assert cli("analyze", path, "--report", tmp_path / "out.html").code == 0
    page = (tmp_path / "out.html").read_text()
    assert page.count("<svg") == 2
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<i>", "<b>"))


def test_the_report_never_replaces_the_scheme(cli, scheme_file):
    path = scheme_file("randint(6)")
    assert cli("analyze", path, "--report", path).code == 2
    assert "randint" in path.read_text()


def test_the_pages_examples(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-dice.yaml").write_text(code_blocks("docs/analyze.md", "yaml")[0])
    lines = "".join(code_blocks("docs/analyze.md", "sh")).splitlines()
    results = [cli(*shlex.split(line, comments=True)[1:]) for line in lines]
    assert [result.code for result in results] == [0] * len(lines)
    for shown in code_blocks("docs/analyze.md", "text"):
        assert any(shown in result.out for result in results)
    exec(code_blocks("docs/analyze.md", "python")[0], {})
