"""A run's `config.yaml`, `history.csv` and `champion.json`, which can always be written again from its store."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from ..champions.file import Champion
from ..config.write import config_text
from ..errors import InputError
from ..io.csv import csv_text
from ..io.files import CHAMPION_FILE, CONFIG_FILE, HISTORY_FILE, failure_named, write_atomically
from ..io.sqlite import damage_reported
from .store import Store


class Sidecars:
    def __init__(self, store: Store) -> None:
        """Raises InputError if `config.yaml` was edited, since the edit would be ignored and then erased."""
        self._store, self._folder, self._generations = store, store.path.parent.absolute(), 0
        self.outdated: set[str] = set()
        """The names of the files that another program kept from being written."""
        with damage_reported(store.path):
            # Of every text that was ever ours, since a crash may leave an earlier one in the file.
            self._checksums = set(map(int, store.fact("config texts") or ()))
        path = store.path.with_name(CONFIG_FILE)
        if path.exists() and _checksum(path.read_text("utf-8", "replace")) not in self._checksums:
            raise InputError(
                f"{path} was edited, but a run does not read that file; rename or delete it, "
                "and change settings with `neatarena resume RUN KEY=VALUE`"
            )

    def write_config(self) -> None:
        """This commits the store."""
        text = config_text(self._store.config)
        self._checksums.add(_checksum(text))
        self._store.set_fact("config texts", sorted(self._checksums))
        self._store.commit()
        with self._unless_locked(CONFIG_FILE):
            write_atomically(self._folder / CONFIG_FILE, text)

    def write_history(self) -> None:
        """All of it the first time and after a failure, and otherwise what the store has gained."""
        path, written = self._folder / HISTORY_FILE, self._generations
        # If this write fails partway, the next one starts the file again.
        self._generations = 0
        text = csv_text(self._store.history(written), header=not written)
        with self._unless_locked(HISTORY_FILE):
            if written:
                with failure_named(path), path.open("ab") as file:
                    file.write(text.encode())
            else:
                write_atomically(path, text)
            self._generations = self._store.last_generation()

    def write_champion(self, champion: Champion) -> None:
        """This commits the store."""
        with self._unless_locked(CHAMPION_FILE):
            write_atomically(self._folder / CHAMPION_FILE, champion.to_json())
            self._store.set_champion_outdated(False)
            self._store.commit()

    @contextmanager
    def _unless_locked(self, name: str) -> Iterator[None]:
        """Windows refuses to write a file that is open in a program such as Excel. The store loses nothing by that."""
        try:
            yield
        except PermissionError:
            self.outdated.add(name)
        else:
            self.outdated.discard(name)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
