"""A run's `config.yaml` and `history.csv`, which follow its store and can always be written again from it."""

import zlib

from .database import damage_reported
from .errors import InputError
from .files import CONFIG_FILE, HISTORY_FILE, failure_named, write_whole
from .folder import csv_text
from .store import Store
from .template import config_text


class Mirror:
    def __init__(self, store: Store) -> None:
        """Raises InputError if `config.yaml` was edited, since the edit would be ignored and then erased."""
        self._store, self._config_path = store, store.path.with_name(CONFIG_FILE)
        self._history_path, self._generations = store.path.with_name(HISTORY_FILE), 0
        with damage_reported(store.path):
            # Of every text that was ever ours, since a crash may leave an earlier one in the file.
            self._checksums = set(map(int, store.fact("config texts") or ()))
        path = self._config_path
        if path.exists() and _checksum(path.read_text("utf-8", "replace")) not in self._checksums:
            raise InputError(
                f"{path} was edited, but a run takes changes only as `neatarena resume RUN KEY=VALUE`; "
                "rename or delete that file to go on"
            )

    def write_config(self) -> None:
        """This commits the store."""
        text = config_text(self._store.config)
        self._checksums.add(_checksum(text))
        self._store.set_fact("config texts", sorted(self._checksums))
        self._store.commit()
        write_whole(self._config_path, text)

    def write_history(self) -> None:
        """All of it the first time, and from then on what the store has gained."""
        text = csv_text(self._store.history(self._generations), header=not self._generations)
        if self._generations:
            with failure_named(self._history_path), self._history_path.open("ab") as file:
                file.write(text.encode())
        else:
            write_whole(self._history_path, text)
        self._generations = self._store.last_generation()


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
