"""The kinds of problem. Each is a subclass of `Problem` in a file of this folder, and is found by its name."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
