"""Monte Carlo balance analysis for tabletop games.

The public API is listed in __init__.pyi. Each name is imported on first use, so that commands start quickly.
"""

import importlib
import sys
from types import ModuleType

import lazy_loader

from balance.version import VERSION

__version__ = VERSION

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


class _CommandPackage(ModuleType):
    """`balance.games` and `balance.report` are packages, and also the functions for those two commands."""

    def __call__(self, *arguments: object, **options: object) -> object:
        catalogue = importlib.import_module("balance.studies.catalogue")
        return getattr(catalogue, self.__name__.rpartition(".")[2])(*arguments, **options)


class _Balance(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        if name in ("games", "report") and isinstance(value, ModuleType):
            value.__class__ = _CommandPackage
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Balance
