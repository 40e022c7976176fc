"""Keeping compiled machine code on disk. A cache that cannot be read or written only costs time."""

import hashlib
import os
import pickle
import tempfile
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

_ROOT = next(folder for folder in Path(__file__).parents if folder.name == "neat").parent
_LAYERS = ("neat", "arenas", "agents", "simulator")
"""Compiled code in one of these folders may include source from that folder and from those before it."""
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class _Folder(caching._CacheLocator):
    def ensure_cache_path(self) -> None:
        """Raise OSError unless the folder can be written to.

        numba's own test calls `TemporaryFile`. Where Windows denies access, that tries two billion other names.
        """
        folder = Path(self.get_cache_path())  # pyright: ignore[reportArgumentType]
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / uuid.uuid4().hex
        probe.touch()
        probe.unlink()


class _ChosenFolder(_Folder, caching.UserProvidedCacheLocator):
    """`NUMBA_CACHE_DIR`."""


class _InstallFolder(_Folder, caching.InTreeCacheLocator):
    """`__pycache__` beside the source."""


class _HomeFolder(_Folder, caching.UserWideCacheLocator):
    """The user's folder for caches."""


class _TemporaryFolder(_HomeFolder):
    """For a read-only install, and a user with no home to write to."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        with tempfile.TemporaryFile() as own:
            self._user = os.fstat(own.fileno()).st_uid
        self._root = Path(tempfile.gettempdir(), f"neatarena-{self._user}")
        self._cache_path = str(self._root / self.get_suitable_cache_subpath(file))

    def ensure_cache_path(self) -> None:
        self._root.mkdir(0o700, exist_ok=True)
        status = self._root.lstat()
        if status.st_uid != self._user or status.st_mode & 0o022:
            raise PermissionError(f"others could put code into {self._root}")
        super().ensure_cache_path()


class _FirstWritableFolder(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_ChosenFolder, _InstallFolder, _HomeFolder, _TemporaryFolder)


class _CodeFiles:
    """One file for each key, which is numba's description of the argument types and the processor.

    numba itself numbers its files in order of arrival, and lists them in an index. Two machines that compile at
    once both take number 1, and one of them then loads the other's code.
    """

    def __init__(self, folder: Path, prefix: str) -> None:
        self._folder, self._prefix = folder, prefix

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._prefix}.{_digest(repr((numba.__version__, key)).encode())}.nbc"

    def load(self, key: Any) -> Any:
        """None if the file is missing or damaged. Running damaged machine code would crash the interpreter."""
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(pickled).digest():
            return None
        saved_key, code = pickle.loads(pickled)
        return code if saved_key == key else None

    def save(self, key: Any, code: Any) -> None:
        pickled, unfinished = serialize.dumps((key, code)), self._folder / f"{self._prefix}.{uuid.uuid4().hex[:16]}.nbc"
        try:
            unfinished.write_bytes(hashlib.sha256(pickled).digest() + pickled)
            unfinished.replace(self._path(key))
        finally:
            unfinished.unlink(missing_ok=True)


class CodeCache(caching.FunctionCache):
    """Its files are named by all the source that they may include, so none of another version is ever read.

    numba watches only the function's own file, and gives new code the file names of the old.
    """

    _impl_class: Any = _FirstWritableFolder

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        folder, layer = Path(self.cache_path), Path(function.__code__.co_filename).relative_to(_ROOT).parts[0]
        digest = _source_digest(layer)
        self._cache_file: Any = _CodeFiles(folder, f"{self._impl.filename_base}.{digest}")
        _delete_outdated(folder, digest)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import all that it can compile, which code that allocates nothing does not need."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # on a full disk, the code in memory still serves this process
            super().save_overload(sig, data)


@cache
def _delete_outdated(folder: Path, digest: str) -> None:
    for file in folder.glob("*.nb[ic]"):
        if digest not in file.name:
            with suppress(OSError):  # another process may be reading it, or deleting it too
                file.unlink()


@cache
def _source_digest(layer: str) -> str:
    files = [file for name in _LAYERS[: _LAYERS.index(layer) + 1] for file in sorted((_ROOT / name).rglob("*.py"))]
    return _digest(b"".join(file.read_bytes() for file in files))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
