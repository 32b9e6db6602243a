"""Rank noisy gazetteers on evidence from your logs, review them, and export compact lexicons.

The names in `__all__` are the public API. Everything in the subpackages is internal, and may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.version import VERSION

if TYPE_CHECKING:
    from lexcurate.lm.model import LanguageModel
    from lexcurate.workspace.api import Workspace

__all__ = ["LanguageModel", "LexcurateError", "Workspace", "__version__"]
__version__ = VERSION

# Imported on first use, so that the app can be on screen before NumPy and Polars have loaded.
_LAZY_MODULES = {"LanguageModel": "lexcurate.lm.model", "Workspace": "lexcurate.workspace.api"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'lexcurate' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
