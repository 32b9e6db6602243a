"""Which of the files in another tool's project hold "lists" or "logs". Every command asks, so nothing is parsed."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import webencodings

_CHUNK = 1 << 20
_START = 1 << 13
"""In characters. A file in Markdown or JSON has said by then whether it is Rasa's."""
_RASA_BLOCKS = {"lists": "intent|lookup|synonym", "logs": "intent"}
_NLU_KEY = re.compile(r"""\n["']?nlu["' \t]*:""")
_LFS_POINTER = "\nversion https://git-lfs"
_NO_ENTITIES = re.compile(r'\s*(?:\{\s*(?:"entities"\s*:\s*\[\s*\]\s*)?\}\s*|\[\s*\]\s*)?')


def holds_rasa_data(path: Path, kind: str) -> bool:
    """Tell NLU data from the stories, rules, responses and other files that lie among it."""
    if path.suffix == ".json":
        is_rasa = '"rasa_nlu_data"' in _start_of(path)
        return is_rasa and (kind == "lists" or _has(path, r'"text"\s*:'))
    if path.suffix == ".md":
        is_rasa = bool(re.search(r"\n[ \t]*##+[ \t]*(?:intent|lookup|synonym|regex)[ \t]*:", _start_of(path)))
        return is_rasa and _has(path, rf"##[ \t]*(?:{_RASA_BLOCKS[kind]})[ \t]*:")
    if _start_of(path).startswith(_LFS_POINTER):
        return True  # Its reader says what to do.
    return _has(path, _NLU_KEY) and _has(path, rf"""\n[ \t{{"'-]*+(?:{_RASA_BLOCKS[kind]})["' \t]*:""")


def holds_mindmeld_data(path: Path, kind: str) -> bool:
    """Return False for the empty files that MindMeld wants of an entity that has no names, such as sys_time."""
    return kind != "lists" or path.stat().st_size >= _START or not _NO_ENTITIES.fullmatch(_start_of(path))


def _start_of(path: Path) -> str:
    return next(_chunks(path, _START), "")[:_START]


def _has(path: Path, pattern: str | re.Pattern[str]) -> bool:
    return any(re.search(pattern, chunk) for chunk in _chunks(path, _CHUNK))


def _chunks(path: Path, size: int) -> Iterator[str]:
    """Yield the text in pieces that each open with a line break. The keys are ASCII, so the encoding hardly matters."""
    unfinished = "\n"
    with path.open("rb") as file:
        chunks, _ = webencodings.iter_decode(iter(partial(file.read, size), b""), "utf-8")
        for chunk in chunks:
            text = unfinished + chunk.replace("\r", "\n")
            yield text
            unfinished = text[text.rfind("\n") :][:_START]
