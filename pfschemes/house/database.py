"""The house's SQLite file: its layout, its permissions, and how it is opened and written."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pfschemes.errors import InputError, PfschemesError

FORMAT_VERSION = 1
OWNER_ONLY = 0o600
_APPLICATION_ID = int.from_bytes(b"pfsH")
_WAIT_SECONDS = 60
_SIDE_FILES = ("-wal", "-shm", "-journal")

# Times are microseconds since 1970. `rules`, `salts`, `params` and `outcome` are JSON.
_LAYOUT = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE scheme (name TEXT NOT NULL, rules TEXT NOT NULL);
CREATE TABLE seeds (
    id INTEGER PRIMARY KEY,
    player TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('next', 'active', 'revealed')),
    commitment TEXT NOT NULL UNIQUE,
    server_seed TEXT NOT NULL,
    salts TEXT NOT NULL,
    active_since INTEGER
);
CREATE INDEX seeds_by_player ON seeds (player, state);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL REFERENCES seeds,
    client_seed TEXT NOT NULL,
    stem BLOB NOT NULL,
    UNIQUE (seed, client_seed)
);
CREATE INDEX pairs_by_stem ON pairs (seed, stem);
CREATE TABLE bets (
    pair INTEGER NOT NULL REFERENCES pairs,
    nonce INTEGER NOT NULL,
    player TEXT NOT NULL,
    bet_id TEXT,
    time INTEGER NOT NULL,
    params TEXT NOT NULL,
    outcome TEXT NOT NULL,
    stake TEXT,
    payout TEXT,
    currency TEXT,
    PRIMARY KEY (pair, nonce)
) WITHOUT ROWID;
CREATE UNIQUE INDEX bets_by_id ON bets (player, bet_id) WHERE bet_id IS NOT NULL
"""


class Database:
    """`with database as sql` is one transaction, alone among all threads and processes.

    When the block ends, what it wrote is on the disk; if it raises, nothing is.
    """

    def __init__(self, path: Path, scheme: tuple[str, str] | None) -> None:
        """`scheme` is the name and rules for a new database; without it, the file must exist."""
        self.name, self.path = str(path), path.resolve()
        if scheme:
            with suppress(FileExistsError):
                self.path.touch(OWNER_ONLY, exist_ok=False)
        if not self.path.is_file():
            raise InputError(f'{path}: no such database; "house open" with --scheme makes one')
        self._lock, self._process = threading.Lock(), os.getpid()
        with self._faults_explained():
            self._connection = self._connect()
            self._sql = self._connection.cursor()
            try:
                self._prepare(scheme)
            except BaseException:
                self._connection.close()
                raise

    def __enter__(self) -> sqlite3.Cursor:
        if os.getpid() != self._process:
            raise PfschemesError("a House cannot cross a fork; open one in each process")
        self._lock.acquire()
        try:
            return self._sql.execute("BEGIN IMMEDIATE")
        except BaseException as error:
            self._lock.release()
            self._explain(error)
            raise

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is None:
                self._sql.execute("COMMIT")
        except sqlite3.Error as failure:
            error = failure
        finally:
            try:
                self._connection.rollback()
            finally:
                self._lock.release()
        if error is not None:
            self._explain(error)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Cursor]:
        """A connection of its own, so that a long read holds up no bet."""
        with self._faults_explained(), closing(self._connect()) as connection:
            yield connection.cursor()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _connect(self) -> sqlite3.Connection:
        # Only SQLite may open the file: closing any other handle would drop this process's locks.
        return sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            _WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )

    def _prepare(self, scheme: tuple[str, str] | None) -> None:
        # The first read undoes any creation that was killed halfway, which leaves an empty file.
        if not self._pragma("application_id") and scheme and not self.path.stat().st_size:
            self._create(scheme)
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self._foreign()
        if (version := self._pragma("user_version")) != FORMAT_VERSION:
            raise InputError(
                f"{self.name}: the database has format version {version}, and this release "
                f"reads version {FORMAT_VERSION}; upgrade pfschemes"
            )
        self._keep_private()
        self._use_write_ahead_log()
        self._pragma("synchronous = FULL")
        # On macOS a plain fsync leaves the data in the drive's cache.
        self._pragma("fullfsync = ON")

    def _create(self, scheme: tuple[str, str]) -> None:
        self._keep_private()
        with self as sql:
            if not self._pragma("application_id"):
                for statement in _LAYOUT.split(";"):
                    sql.execute(statement)
                sql.execute("INSERT INTO scheme VALUES (?, ?)", scheme)

    def _keep_private(self) -> None:
        """SQLite gives new side files the database's mode, but a copy may have come with more."""
        for file in (Path(f"{self.path}{ending}") for ending in ("", *_SIDE_FILES)):
            with suppress(FileNotFoundError):
                if file.stat().st_mode & 0o077:
                    file.chmod(OWNER_ONLY)

    def _use_write_ahead_log(self) -> None:
        # For this one change SQLite does not wait for a lock by itself.
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self._pragma("journal_mode = WAL")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
            else:
                return

    def _pragma(self, text: str) -> object:
        rows = self._sql.execute(f"PRAGMA {text}").fetchall()
        return rows[0][0] if rows else None

    def _foreign(self) -> InputError:
        return InputError(f"{self.name} is not a house database, and was left as it is")

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._explain(error)

    def _explain(self, error: BaseException) -> None:
        """Raise an error of SQLite's as one of ours."""
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise self._foreign() from None
        if isinstance(error, sqlite3.Error):
            raise PfschemesError(f"{self.name}: {error}") from None
