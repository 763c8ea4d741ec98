"""The journal file's layout, and how an older one is brought up to date."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from blondes_node.storage.saved import JournalError, Trouble

FILE_NAME = "journal.sqlite"
_APPLICATION_ID = int.from_bytes(b"Blnd")

# Step N takes a file from version N to N + 1. A released step is never edited: add another.
MIGRATIONS = (
    """
    CREATE TABLE matches (
        key INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        table_id TEXT NOT NULL,
        table_name TEXT NOT NULL,
        number INTEGER NOT NULL,
        dedicated_pin TEXT NOT NULL,
        epoch INTEGER NOT NULL DEFAULT 1,
        voted_for TEXT NOT NULL DEFAULT '',
        hosted_epoch INTEGER NOT NULL DEFAULT 0,
        successor BLOB NOT NULL DEFAULT x'',
        final_length INTEGER NOT NULL DEFAULT 0,
        secret BLOB NOT NULL DEFAULT x''
    );
    CREATE INDEX matches_by_table ON matches (table_id, number);
    CREATE INDEX matches_by_residence ON matches (dedicated_pin, table_name);
    CREATE TABLE entries (
        match INTEGER NOT NULL,
        position INTEGER NOT NULL,
        entry BLOB NOT NULL,
        checksum INTEGER NOT NULL,
        PRIMARY KEY (match, position)
    ) WITHOUT ROWID;
    """,
    "",
)
# An empty step changes no table, and only shuts older versions out. A file takes those at the end of the list when it
# gets its first match that needs a feature, which 1.0.0 would misread; until then 1.0.0 can still use it.
SHUT_OLDER_VERSIONS_OUT = f"PRAGMA user_version = {len(MIGRATIONS)}"
# These tables are made when first needed, and are no steps: 1.0.0 can go on using a file that has them.
ADD_REMOVALS = "CREATE TABLE IF NOT EXISTS removals (match_id TEXT, token_hash BLOB, UNIQUE (match_id, token_hash))"
ADD_FORGOTTEN = "CREATE TABLE IF NOT EXISTS forgotten (match_id TEXT, epoch, length, UNIQUE (match_id, epoch, length))"
OPTIONAL_TABLES = "SELECT name FROM sqlite_master WHERE name IN ('removals', 'forgotten')"
# A checkpoint waits this long for a reader in the middle of a query. Moves wait meanwhile.
_READER_MILLISECONDS = 100


def trouble_of(error: sqlite3.Error | OSError, path: Path) -> JournalError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or name == "SQLITE_ERROR":
        kind = Trouble.DAMAGED
    elif name in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE") or getattr(error, "errno", 0) == errno.ENOSPC:
        kind = Trouble.FULL
    else:
        kind = Trouble.UNUSABLE
    return JournalError(kind, path, str(error))


def open_to_read(path: Path) -> sqlite3.Connection:
    """Opens an existing file, which a node may be writing to. An older one is first brought up to date."""
    db = open_to_write(path)
    db.execute("PRAGMA query_only = ON")
    return db


def open_to_look(path: Path) -> sqlite3.Connection:
    """As `open_to_read`, but also where nothing can be written. Not for a node, whose writes it might never see."""
    try:
        return open_to_read(path)
    except JournalError as error:
        if error.kind not in (Trouble.FULL, Trouble.UNUSABLE):
            raise
    # SQLite found no room for the WAL's index. So no node has the file open, or the index would be there.
    wal = path.with_name(f"{path.name}-wal")
    try:
        whole = not (wal.exists() and wal.stat().st_size)
        db = _connect(path, "?immutable=1" if whole else "")
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # The index is then kept in memory.
        if not _version(db, path):
            db.close()
            _migrate(db := sqlite3.connect(":memory:", isolation_level=None), path)
    except (sqlite3.Error, OSError) as error:
        raise trouble_of(error, path) from error
    return db


def open_to_write(path: Path) -> sqlite3.Connection:
    try:
        # SQLite gives its side files the same mode. They hold token hashes and the host's round secret.
        if not path.exists():
            path.touch(mode=0o600)
        with closing(_connect(path)) as db:
            if _version(db, path) < _version_of_the_tables():
                _migrate(db, path)
        db = _connect(path)
        db.execute("PRAGMA synchronous = FULL")
        # On macOS a plain fsync leaves the data in the drive's cache.
        db.execute("PRAGMA fullfsync = ON")
    except (sqlite3.Error, OSError) as error:
        raise trouble_of(error, path) from error
    return db


def checkpoint(db: sqlite3.Connection) -> bool:
    """Whether the main file now has everything, so that no damage to the write-ahead log can lose any of it."""
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {_READER_MILLISECONDS}")
    try:
        busy, *_ = db.execute("PRAGMA wal_checkpoint(RESTART)").fetchone()
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")
    # Any write starts the log afresh. Until then its first half, if the rest were damaged, would hide newer pages.
    # Truncating it would do too, but a file that grows is slower to sync.
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    return not busy


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("BEGIN IMMEDIATE")
    # Read again, since another process may have had the lock first.
    for version in range(_version(db, path), _version_of_the_tables()):
        for statement in (*MIGRATIONS[version].split(";"), f"PRAGMA user_version = {version + 1}"):
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute("COMMIT")


def _version_of_the_tables() -> int:
    return max(version for version, step in enumerate(MIGRATIONS, start=1) if step)


def _connect(path: Path, options: str = "") -> sqlite3.Connection:
    name = f"file:{quote(bytes(path), safe='')}{options}" if options else path
    return sqlite3.connect(name, isolation_level=None, check_same_thread=False, uri=bool(options))


def _version(db: sqlite3.Connection, path: Path) -> int:
    version, application, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if application != _APPLICATION_ID and (application or version or tables):
        raise JournalError(Trouble.DAMAGED, path, "not a journal")
    if version > len(MIGRATIONS):
        raise JournalError(Trouble.NEWER, path, f"version {version}")
    return int(version)
