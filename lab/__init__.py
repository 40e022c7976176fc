"""Configs, runs, champions and their evaluation. Names load on first use, so that `--help` stays quick."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
