"""The database file: its format, its privacy, and the secrets in it."""

import os
import sqlite3
import stat
import traceback
from contextlib import closing
from pathlib import Path

import pytest

import pfschemes
from histories import dice
from pfschemes import House, InputError, PfschemesError, Verdict

OWN_SCHEME = """
commitment: {algorithm: sha256, of: "{server_seed}"}
message: "{client_seed}:{nonce}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
outcome: bits(32) % 6
"""


@pytest.fixture
def database(tmp_path):
    return tmp_path / "house.db"


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def secrets_in(path):
    return [
        row[0] for row in query(path, "SELECT server_seed FROM seeds WHERE state != 'revealed'")
    ]


def test_no_command_shows_an_unrevealed_seed(cli, database):
    commands = [
        ["open", "--scheme", "stake/dice"],
        ["bet", "--client-seed", "a"],
        ["rotate"],
        ["bet", "--client-seed", "a"],
        ["bet", "--client-seed", "a", "-p", "oops=1"],
        ["export", "--pending"],
        ["seeds"],
        ["open"],
    ]
    for name, *options in commands:
        for style in [], ["--json"]:
            result = cli("house", name, database, *options, *style)
            assert result.out or result.err
            assert [
                seed for seed in secrets_in(database) if seed[:12] in result.out + result.err
            ] == []


def test_pending_bets_cannot_be_verified_yet(cli, database):
    with House(database, "stake/dice") as house:
        house.open()
        house.bet("a")
        report = pfschemes.verify(house.export(pending=True))
    assert [finding.kind for finding in report.findings] == ["seed-not-revealed"]
    result = cli("house", "export", database)
    assert result.out == ""
    assert "left out" in result.err


@pytest.mark.parametrize("error", [RuntimeError, InputError, pfschemes.UndefinedOutcomeError])
def test_a_failing_plugin_leaks_no_seed_through_its_traceback(database, error):
    def careless(stream, bet):
        raise error(f"cannot use {bet.server_seed}")

    keys = {"extends": "stake/dice", "outcome": {"plugin": careless}}
    scheme = pfschemes.default_catalogue().define("acme/dice", keys, validate=False)
    with House(database, scheme) as house:
        house.open()
        with pytest.raises(PfschemesError, match="cannot use") as caught:
            house.bet("a")
        # As error trackers record it: with the variables of every frame.
        report = traceback.TracebackException.from_exception(caught.value, capture_locals=True)
        shown = "".join(report.format()) + repr(house) + repr(vars(house))
    assert [seed for seed in secrets_in(database) if seed[:12] in shown] == []


@pytest.mark.skipif(os.name != "posix", reason="it is about POSIX modes")
def test_only_the_owner_can_read_the_files(database):
    def modes():
        return {file.name: stat.S_IMODE(file.stat().st_mode) for file in database.parent.iterdir()}

    private = dict.fromkeys(["house.db", "house.db-wal", "house.db-shm"], 0o600)
    usual = os.umask(0)
    try:
        with House(database, "stake/dice") as house:
            house.open()
            assert modes() == private
        database.chmod(0o644)
        with House(database) as house:
            house.bet("a")
            assert modes() == private
    finally:
        os.umask(usual)


def test_a_version_1_database_opens_whole(database):
    """The dump was written by version 1. Never regenerate it."""
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(Path(__file__).with_name("version-1.sql").read_text())
    with House(database) as house:
        bet = house.bet("lucky", player="ada")
        assert (bet.nonce, bet.outcome) == (1, dice(house.rotate("ada").revealed, "lucky", 1))
        report = pfschemes.verify(house.export())
    assert (report.verdict, report.bets, report.payouts.matched) == (Verdict.VERIFIED, 4, 1)
    # The catalogue's scheme has gained facts since, which change no rule.
    with House(database, "dicesim/dice-sha512") as house:
        assert {record["scheme"] for record in house.export()} == {"dicesim/dice-sha512"}


def test_a_later_format_is_refused(cli, database):
    House(database, "stake/dice").close()
    query(database, "PRAGMA user_version = 2")
    assert "format version 2" in cli("house", "open", database).err


@pytest.mark.parametrize("kind", ["text", "sqlite"])
def test_another_programs_file_is_left_as_it_is(cli, database, kind):
    database.write_text("notes\n" * 50) if kind == "text" else query(database, "CREATE TABLE t (x)")
    before = database.read_bytes(), database.stat().st_mode
    result = cli("house", "open", database, "--scheme", "stake/dice")
    assert (result.code, (database.read_bytes(), database.stat().st_mode)) == (2, before)
    assert "is not a house database" in result.err


def test_a_mistyped_path_makes_no_database(cli, database):
    assert "no such database" in cli("house", "bet", database, "--client-seed", "a").err
    assert not database.exists()


def test_a_database_keeps_to_its_scheme(cli, database):
    House(database, "stake/dice").close()
    assert "is not stake/dice" in cli("house", "open", database, "--scheme", "stake/limbo").err


def test_the_rules_outlive_changes_to_their_file(database, tmp_path):
    file = tmp_path / "die.yaml"
    file.write_text(OWN_SCHEME)
    with House(database, file) as house:
        house.open()
    file.write_text(OWN_SCHEME.replace("% 6", "% 6 + 10"))
    with pytest.raises(InputError, match="has changed since"):
        House(database, file)
    with House(database) as house:
        assert house.bet("a").outcome < 6
        house.rotate()
        records = list(house.export())
    assert pfschemes.verify(records).verdict is Verdict.VERIFIED

    (tmp_path / "player").mkdir()
    copy = Path(records[0]["scheme"])
    handed_over = copy.rename(tmp_path / "player" / copy.name)
    assert pfschemes.verify(records, scheme=str(handed_over)).verdict is Verdict.VERIFIED
