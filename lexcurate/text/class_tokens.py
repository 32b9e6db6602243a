"""The word that stands for a list in a sentence. A class model and the `fst` export must spell it alike."""

import re
from collections.abc import Container, Iterable

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def class_tokens(names: Iterable[str], taken: Container[str] = ()) -> dict[str, str]:
    """Return a word for each list: [film], or [[film]] if that one is `taken`, or is an earlier list's."""
    tokens: dict[str, str] = {}
    for name in names:
        words = _CONTROL_CHARACTER.sub(" ", name).split()
        token = f"[{'_'.join(words)}]"
        while token in taken or token in tokens.values():
            token = f"[{token}]"
        tokens[name] = token
    return tokens
