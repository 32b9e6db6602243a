"""The word that stands for a list in a sentence. A class model and the `fst` export must spell it alike."""

from collections.abc import Container, Iterable


def class_tokens(names: Iterable[str], taken: Container[str] = ()) -> dict[str, str]:
    """Return a word for each list: [film], or [[film]] if that one is `taken`, or is an earlier list's."""
    tokens: dict[str, str] = {}
    for name in names:
        token = f"[{'_'.join(name.split())}]"
        while token in taken or token in tokens.values():
            token = f"[{token}]"
        tokens[name] = token
    return tokens
