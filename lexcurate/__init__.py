"""Rank noisy gazetteers on evidence from your logs, review them, and export compact lexicons.

The names in `__all__` are the public API. Everything in the subpackages is internal, and may change.

The packages, in the order that a list passes through them:

    sources     reads the user's files as tables
    evidence    merges each list's entries, and counts their mentions in the logs
    ranking     scores and orders the entries, and cuts them at a budget
    review      prepares the tables, queues and explanations that a person sees
    decisions   keeps the log of what people accept, reject and edit
    exports     writes the lexicon, in each format
    checks      measures whether a lexicon is any good
    matching    tags new text with an export

`workspace` runs them, for the API, the commands in `cli` and the app in `screens`. The other packages are what they
are built on. docs/development.md is the full map.
"""

import importlib
from typing import TYPE_CHECKING, Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.version import VERSION

if TYPE_CHECKING:
    from lexcurate.lm.model import LanguageModel
    from lexcurate.matching.matcher import Matcher
    from lexcurate.workspace.api import Workspace

__all__ = ["LanguageModel", "LexcurateError", "Matcher", "Workspace", "__version__"]
__version__ = VERSION

# Imported on first use, so that the app can be on screen before NumPy and Polars have loaded.
_LAZY_MODULES = {
    "LanguageModel": "lexcurate.lm.model",
    "Matcher": "lexcurate.matching.matcher",
    "Workspace": "lexcurate.workspace.api",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'lexcurate' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
