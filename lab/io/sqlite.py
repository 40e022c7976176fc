"""What a run's and a study's SQLite files share: a kind, a version, a table of facts, and how they fail."""

import json
import os
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import ValidationError

from ..errors import InputError, from_a_newer_release
from .files import STORE_LOG_SUFFIXES, atomic_write

_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
_PARSE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)
_COLUMNS = """SELECT tables.name, columns.name, columns.type, columns.pk
FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"""


class Format(NamedTuple):
    kind: str
    file_name: str
    application_id: int
    version: int
    tables: str
    """SQL that creates all but `facts`."""

    def path_in(self, folder: Path) -> Path:
        if not (folder / self.file_name).is_file():
            raise InputError(f"{folder} is not a {self.kind} folder: it has no {self.file_name}")
        return folder / self.file_name

    def empty(self) -> sqlite3.Connection:
        connection = _connect(None)
        connection.executescript(f"""
            PRAGMA application_id = {self.application_id};
            PRAGMA user_version = {self.version};
            CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
            {self.tables}
        """)
        return connection


class Database:
    """With no folder, it is new and in memory."""

    FORMAT: Format

    def __init__(self, folder: Path | None) -> None:
        self.path = self.FORMAT.path_in(folder) if folder else Path(":memory:")
        self._failure: Exception | None = None
        self._writing = False
        with self._failure_reported():
            self._db = _connect(self.path, _is_immutable(self.path)) if folder else self.FORMAT.empty()
        if folder:
            try:
                self._check_format()
                self._load()
            except BaseException:
                self.close()
                raise

    def _check_format(self) -> None:
        if self._one("PRAGMA application_id") != self.FORMAT.application_id:
            raise InputError(f"{self.path} is not the database of a neatarena {self.FORMAT.kind}")
        if (version := self._one("PRAGMA user_version")) > self.FORMAT.version:
            raise from_a_newer_release(self.path, version)
        with closing(self.FORMAT.empty()) as blank:
            if not set(blank.execute(_COLUMNS)) <= set(self._select(_COLUMNS)):
                raise damaged(self.path, "it lacks a table or a column")

    def _load(self) -> None:
        """Read and check what every use of an opened file needs."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def check_pages(self) -> None:
        """Before writing, which would spread any damage. It reads the whole file."""
        if self._one("PRAGMA integrity_check(1)") != "ok":
            raise damaged(self.path, "it fails SQLite's integrity check")

    def save_in(self, folder: Path) -> None:
        """The file appears whole, so a store that exists can always be opened."""
        self.commit()
        self.path = folder / self.FORMAT.file_name
        with atomic_write(self.path) as temporary, self._failure_reported(), closing(_connect(temporary)) as file:
            self._db.backup(file)

    def commit(self) -> None:
        # After a failure SQLite may have undone the start of the transaction, and the rest must not stand alone.
        if self._failure:
            raise self._failure
        with self._failure_reported():
            self._db.commit()

    @property
    def revision(self) -> int:
        """A number that changes whenever another connection commits."""
        return self._one("PRAGMA data_version")

    def fact(self, name: str) -> Any:
        text = self._one("SELECT json FROM facts WHERE name = ?", name)
        with damage_reported(self.path):
            return None if text is None else json.loads(text)

    def set_fact(self, name: str, value: Any) -> None:
        self._put("facts", name, json.dumps(value))

    def _put(self, table: str, *values: Any) -> int:
        """Add or replace a row, and return its id."""
        statement = f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})"
        with self._failure_reported():
            if not self._writing:
                self._begin_writing()
            return self._db.execute(statement, values).lastrowid or 0

    def _begin_writing(self) -> None:
        # With a write-ahead log, no reader can hold up a commit. The file remembers this mode.
        self._db.execute("PRAGMA journal_mode = WAL")
        # Each commit is copied into the store itself as soon as the readers allow.
        self._db.execute("PRAGMA wal_autocheckpoint = 1")
        # What is written from now on may need this release.
        self._db.execute(f"PRAGMA user_version = {self.FORMAT.version}")
        self._writing = True

    def _one(self, query: str, *arguments: Any) -> Any:
        rows = list(self._select(query, *arguments))
        return rows[0][0] if rows else None

    def _select(self, query: str, *arguments: Any) -> Iterator[Any]:
        with self._failure_reported():
            # Not `yield from`, which would try to close the cursor after its connection.
            for row in self._db.execute(query, arguments):  # noqa: UP028
                yield row

    @contextmanager
    def _failure_reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                self._failure = OSError(f"{self.path} is locked by another program; close it there and try again")
            elif name.startswith(_DISK_FAULTS):
                self._failure = OSError(f"{self.path}: {error}; all that was saved before is whole")
            else:
                self._failure = damaged(self.path, error)
            raise self._failure from None


def _is_immutable(path: Path) -> bool:
    """Whether a store is read-only and complete. SQLite must be told, or it would try to create a log beside it."""
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return not writable and not any(path.with_name(path.name + suffix).exists() for suffix in STORE_LOG_SUFFIXES)


def _connect(path: Path | None, immutable: bool = False) -> sqlite3.Connection:
    # Absolute, since SQLite may read a name that starts with `file:` as a URI.
    name = path.absolute() if path else ":memory:"
    if path and immutable:
        name = f"{path.absolute().as_uri()}?immutable=1"
    connection = sqlite3.connect(name, timeout=30, check_same_thread=False, uri=immutable)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    """Turn any error from reading a store's damaged records into one InputError."""
    try:
        yield
    except InputError:
        raise
    except ValidationError as failure:
        raise damaged(path, f"in one of its records, {failure.errors()[0]['msg'].lower()}") from None
    except _PARSE_ERRORS as error:
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> InputError:
    first_line = str(cause).partition("\n")[0]
    return InputError(f"{path} is damaged: {first_line[:120]}")
