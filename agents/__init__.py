"""The robot: its body, sensors and motors, and the drivers that control it."""

import lazy_loader

# The names in __init__.pyi load on first use, so that `script_names` can be imported without numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
