"""Sending plug-ins to other processes. The code itself travels, so a worker needs no copy of the user's files."""

import io
import marshal
import pickle
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from ...neat import plugins
from ...neat.user_code import is_users, summary
from ..errors import InputError
from .loading import skip_installed

_lock = threading.Lock()
_received = b""


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """cloudpickle leaves out the name of a function's file, but an error has to point at it."""
        if isinstance(obj, CodeType):
            return marshal.loads, (marshal.dumps(obj),)
        return super().reducer_override(obj)


def packed(used: Iterable[plugins.Plugin]) -> bytes:
    """The plug-ins with all that they use from the user's own files. It is empty if there are none."""
    sent = [plugin.for_sending() for plugin in used]
    if not sent:
        return b""
    with _lock:
        modules = _modules_beside(sent)
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            _Pickler(parcel := io.BytesIO()).dump(sent)
            return parcel.getvalue()
        except (TypeError, pickle.PicklingError, RuntimeError, ValueError) as error:
            raise InputError(
                f"the plug-ins {', '.join(each.name for each in sent)} cannot be sent to another process "
                f"({summary(error)}); create such objects inside the function that uses them"
            ) from error
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def _modules_beside(sent: list[plugins.Plugin]) -> list[ModuleType]:
    """The user's modules in the plug-ins' own folders. Workers import any others themselves."""
    folders = {Path(plugin.file).parent for plugin in sent if is_users(plugin.file)}
    modules = (
        each for name, each in list(sys.modules.items()) if isinstance(each, ModuleType) and each.__name__ == name
    )
    return [each for each in modules if (file := vars(each).get("__file__")) and Path(file).parent in folders]


def receive(parcel: bytes) -> None:
    """Register the plug-ins that `packed` gave in the process that started this work."""
    global _received
    with _lock:
        skip_installed()
        if parcel and parcel != _received:
            for plugin in pickle.loads(parcel):
                plugins.add(plugin)
            _received = parcel
