"""A forged bet is never passed over, wherever in the files it lies."""

import gzip
import json

import pytest
from openpyxl import Workbook

import pfschemes
from histories import bets, kinds, sha256, with_money, write_csv
from pfschemes import Verdict

HONEST = bets(range(10))
FORGED = [{**bet, "outcome": 100.5} for bet in bets(range(4), seed="b", minute=5)]
GAME = {
    "scheme": "bustabit/crash-v2",
    "server_seed": "b2acd37fbdb5509926ab5d7329704c840f8467266c90019682f3b260a029bdba",
    "outcome": 1.26,
}


def workbook(path, *sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(row))
    book.save(path)
    return path


def test_rows_above_the_header_are_bets(tmp_path):
    path = write_csv(tmp_path / "sorted.csv", HONEST + FORGED)
    header, *rows = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*rows[10:], header, *rows[:10]]))
    table = [*(it.values() for it in FORGED), HONEST[0], *(it.values() for it in HONEST)]
    for file in path, workbook(tmp_path / "sorted.xlsx", table):
        report = pfschemes.verify(file)
        assert report.outcomes == (10, 4, 0)
        assert [finding.line for finding in report.findings] == [1, 2, 3, 4]


def test_every_sheet_is_accounted_for(tmp_path):
    table = [HONEST[0], *(it.values() for it in HONEST)]
    report = pfschemes.verify(workbook(tmp_path / "a.xlsx", table, [["My notes"]]))
    assert report.verdict is Verdict.VERIFIED
    assert "passed over" in report.notes[0]
    headless = [it.values() for it in FORGED]
    assert kinds(pfschemes.verify(workbook(tmp_path / "b.xlsx", table, headless))) == {
        "unreadable-row"
    }


def test_every_list_of_bets_in_an_object_is_read(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"bets": HONEST, "tags": [1], "older": FORGED}))
    assert pfschemes.verify(tmp_path / "a.json").outcomes == (10, 4, 0)
    lists = {"rounds": [{"nonce": 5}, *FORGED], "top": HONEST, "users": [{"id": 1, "ID": 2}]}
    (tmp_path / "b.json").write_text(json.dumps(lists))
    report = pfschemes.verify(tmp_path / "b.json")
    assert report.outcomes == (10, 4, 1)
    assert 'the list "users" was passed over' in report.notes[0]


def test_a_damaged_line_among_seeds_may_have_been_a_bet(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"server_seed": "abc"}\n{"nonce": 1, "outc\n')
    assert kinds(pfschemes.verify(HONEST, tmp_path / "a.jsonl")) == {"unreadable-row"}


def test_doubt_about_the_results_excuses_nothing_else():
    rows = [{**bet, "commitment": sha256("other")} for bet in HONEST]
    for row in rows:
        row["multiplier"] = row.pop("outcome")
    assert kinds(pfschemes.verify(rows)) == {"commitment-mismatch"}


@pytest.mark.parametrize(("stake", "paid"), [("1.00", ["1.48"] * 9), ("2", ["3.01"] * 8 + ["1"])])
def test_short_payouts_that_only_resemble_a_misread_column(stake, paid):
    wins = [bet for bet in bets(range(40), scheme="stake/limbo") if bet["outcome"] >= 1.5]
    rows = [
        {**bet, "target": "1.5", "stake": stake, "payout": payout}
        for bet, payout in zip(wins, paid, strict=False)
    ]
    assert "payout-mismatch" in kinds(pfschemes.verify(rows))


def test_a_folders_histories_are_read_whatever_they_are_called(tmp_path):
    write_csv(tmp_path / "a.csv", HONEST)
    other = write_csv(tmp_path / "b.csv.1", FORGED)
    (tmp_path / "report.html").write_text("<html>")
    (tmp_path / ".old").mkdir()
    write_csv(tmp_path / ".b.csv", FORGED)
    for seeds in [], [other]:
        report = pfschemes.verify(tmp_path, seeds=seeds)
        assert report.outcomes == (10, 4, 0)
        assert report.notes[0].endswith("passed over: .old, .b.csv, report.html")


def test_an_archive_in_a_folder_leaves_it_incomplete(tmp_path):
    path = write_csv(tmp_path / "a.csv", HONEST)
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    assert kinds(pfschemes.verify(tmp_path)) == {"unreadable-row"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"condition": "over"}, "payout-mismatch"),
        ({"outcome": 100.5}, "outcome-mismatch"),
        ({"stake": "5"}, "record-changed"),
        ({"condition": "over"}, "record-changed"),
    ],
)
def test_one_id_with_other_content_is_no_duplicate(order, change, kind):
    loss = next(bet for bet in with_money(bets(range(9))) if not float(bet["payout"]))
    assert kind in kinds(pfschemes.verify([loss, {**loss, **change}][::order]))


def test_a_commitment_that_was_given_must_be_among_the_bets():
    assert kinds(pfschemes.verify(HONEST, commitment=sha256("another seed"))) == {"option-conflict"}
    assert kinds(pfschemes.verify(HONEST, commitment=HONEST[0]["commitment"].upper())) == set()


def test_a_rounds_salt_must_be_the_schemes():
    salt = pfschemes.get_scheme(GAME["scheme"]).constants["salt"]
    assert kinds(pfschemes.verify([{**GAME, "client_seed": salt}])) == set()
    assert kinds(pfschemes.verify([{**GAME, "client_seed": "beef"}])) == {"inconclusive"}
    assert kinds(pfschemes.verify([GAME, *HONEST], client_seed="player")) == set()
