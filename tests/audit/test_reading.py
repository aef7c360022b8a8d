"""A file as people really save it gives the same result as a clean one."""

import io
import json
import sys
from datetime import datetime

import openpyxl
import pytest

import pfschemes
from histories import bets, kinds, wins, with_money, without, write_csv
from pfschemes import InputError, Source, Verdict, verify
from pfschemes.histories import blocks

ROWS = with_money(bets(range(12)))


@pytest.fixture
def clean(tmp_path):
    return write_csv(tmp_path / "bets.csv", ROWS)


@pytest.fixture(params=["csv module", "arrow"])
def _either_parser(request, monkeypatch):
    if request.param == "arrow":
        monkeypatch.setattr("pfschemes.histories.csv._WORTH_ARROW", 0)
        monkeypatch.setattr(blocks, "_CHUNK", 700)


def is_whole(report):
    return report.verdict is Verdict.VERIFIED and report.outcomes == report.payouts == (12, 0, 0)


def with_decimal_commas(text):
    return text.replace(",", ";").replace(".", ",")


SAVED = {
    "as it is": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": lambda text: text.rstrip(),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaced": lambda text: text.replace(",", ", "),
    "decimal commas": with_decimal_commas,
    "titled": lambda text: f"My bets; March\nExported,2026-03-02\n\n{text}",
    "blank rows": lambda text: text.replace("\n", "\n\n,,,,,,,,,,,,\n  \n"),
    "last column empty": lambda text: text.replace("\n", ",\n"),
    "quoted": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"')[:-1],
    "totals": lambda text: text + "Total,,,,,,66,,,,0.07,,0.05\n",
    "pasted twice": lambda text: text + text,
    "site's names": lambda text: (
        text.replace("commitment", "Server Seed (Hashed)")
        .replace("client_seed", "clientSeed")
        .replace("outcome", "Roll")
        .replace("stake", "Bet Amount (BTC)")
    ),
}


@pytest.mark.usefixtures("_either_parser")
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_tables(clean, save):
    assert is_whole(verify(Source("bets.csv", save(clean.read_text()).encode())))


@pytest.mark.usefixtures("_either_parser")
def test_lines_are_counted_through_blank_rows_and_long_cells(tmp_path):
    rows = [{**row, "note": "two\nlines" if row["nonce"] == 2 else ""} for row in ROWS]
    rows[9]["outcome"] = 100.5
    text = write_csv(tmp_path / "bets.csv", rows).read_text().replace("note\n", "note\n\n")
    [finding] = verify(Source("bets.csv", text.encode())).findings
    assert ",100.5," in text.split("\n")[finding.line - 1]


def test_utf16(tmp_path):
    assert is_whole(verify(write_csv(tmp_path / "bets.txt", ROWS, "utf-16", delimiter="\t")))


def test_a_seed_in_a_code_page_is_not_guessed_at(tmp_path):
    rows = bets(range(3)) + bets(range(3), "b", client="caf\xe9", minute=1)
    report = verify(write_csv(tmp_path / "bets.csv", rows, "cp1252"))
    assert report.outcomes == (3, 0, 3)
    assert "UTF-8" in report.findings[0].message


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda rows: json.dumps(rows, indent=1),
        lambda rows: json.dumps({"meta": {"bets": 1}, "bets": rows}, indent=1),
        lambda rows: "\r\n\r\n".join(map(json.dumps, rows)),
    ],
)
def test_json(dump):
    assert is_whole(verify(Source("bets", dump(ROWS).encode())))


def test_json_numbers_keep_their_digits():
    [row] = bets([0], client="1.10")
    text = json.dumps(row).replace('"1.10"', "1.10")
    assert verify(Source("bet.json", text.encode())).verdict is Verdict.VERIFIED


def test_json_cut_short_keeps_what_came_before():
    text = json.dumps(ROWS, indent=1)
    report = verify(Source("bets.json", text[: text.index('"nonce": 9')].encode()))
    assert (report.outcomes, kinds(report)) == ((9, 0, 1), {"unreadable-row"})


def workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "Date"])
    sheet = book.create_sheet()
    for row in [["My bets"], [], list(rows[0]), *(list(row.values()) for row in rows)]:
        sheet.append(row)
    book.save(path)
    return path


def test_spreadsheet(tmp_path):
    typed = [
        {**row, "stake": float(row["stake"]), "time": datetime.fromisoformat(row["time"][:19])}
        for row in ROWS
    ]
    assert is_whole(verify(workbook(tmp_path / "bets.xlsx", typed)))


def test_a_seed_that_a_spreadsheet_retyped_accuses_nobody(tmp_path):
    rows = [{**row, "client_seed": 742} for row in bets(range(5), client="00742")]
    report = verify(workbook(tmp_path / "bets.xlsx", rows))
    assert (report.outcomes.mismatched, kinds(report)) == (5, {"inconclusive"})
    assert report.findings[0].line == 4


def test_folder_with_its_seeds(tmp_path):
    write_csv(tmp_path / "bets.csv", without(ROWS, "server_seed"))
    (tmp_path / "seeds.txt").write_text(ROWS[0]["server_seed"] + " \n")
    assert is_whole(verify(tmp_path))
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    assert kinds(verify(tmp_path)) == {"unreadable-row"}


def test_standard_input(cli, clean, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(clean.read_bytes())))
    assert cli("verify", "-", "--json").json["bets"] == 12


def test_columns_by_name(cli, clean):
    clean.write_text(clean.read_text().replace("outcome", "Wurf"))
    assert "--column outcome=" in cli("verify", clean).err
    assert cli("verify", clean, "--column", "outcome=wurf").code == 0
    assert 'did you mean "Wurf"' in cli("verify", clean, "--column", "outcome=wurff").err


def test_a_game_column_outranks_the_given_scheme():
    rows = [{**it, "game": "Dice"} for it in bets(range(0, 8, 2), scheme="stake/dice")]
    rows += [{**it, "game": "Limbo"} for it in bets(range(1, 8, 2), scheme="stake/limbo")]
    assert verify(without(rows, "scheme"), scheme="stake/dice").verdict is Verdict.VERIFIED


def test_a_multiplier_column_may_not_be_the_result():
    rows = [{**row, "multiplier": 2} for row in without(bets(range(9)), "outcome")]
    assert kinds(verify(rows)) == {"inconclusive"}
    assert verify(rows, columns={"outcome": "multiplier"}).verdict is Verdict.FAILED


@pytest.mark.parametrize("field", ["outcome", "payout"])
def test_a_last_cell_cut_short_accuses_nobody(tmp_path, field):
    rows = wins(with_money(bets(range(12)), targets=["98.7"]))[:5]
    rows = [{**without([row], field)[0], field: row[field]} for row in rows]
    text = write_csv(tmp_path / "bets.csv", rows).read_text().rstrip()
    cut = text[: -1 if field == "outcome" else -3].encode()
    assert verify(Source("bets.csv", cut)).verdict is Verdict.INCOMPLETE
    assert verify(Source("bets.csv", cut + b"\n")).verdict is Verdict.FAILED


@pytest.mark.parametrize(
    "change",
    [{"nonce": -1}, {"nonce": 1.5}, {"outcome": "n/a"}, {"outcome": None}, {"client_seed": ""}],
)
def test_a_bad_row_is_counted_and_placed(change):
    report = verify([*ROWS[:11], {**ROWS[11], **change}])
    assert report.outcomes == (11, 0, 1)
    assert [(it.kind, it.line) for it in report.findings] == [("unreadable-row", 12)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"nonce,outcome\n", "no bets"),
        (b"nonce,outcome\n1,2\n", "--scheme"),
        (b"nonce,Nonce,outcome\n1,1,2\n", "two columns"),
        (b"PK\x03\x04 and no more", "spreadsheet"),
        (b"\x89PNG\x00\x01\x02", "not a text file"),
        (b"[" * 100_000, "nested"),
        (b'nonce,roll,scheme\n"1,2,a\n2,3,a\n3,4,a\n', "quotation mark"),
        (b"nonce,outcome\n" + b"9" * 10_000_000, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files(data, cause):
    with pytest.raises(InputError, match=cause):
        verify(Source("bets", data))


def test_paths_in_records_can_be_refused(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("extends: dicesim/dice-sha512\n")
    rows = [{**row, "scheme": str(path)} for row in ROWS]
    assert is_whole(verify(rows))
    closed = pfschemes.default_catalogue().without_paths()
    assert kinds(verify(rows, catalogue=closed)) == {"unknown-scheme"}
