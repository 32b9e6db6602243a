"""Files that hold several lists: GATE's lists.def, Rasa's training data and spaCy's patterns."""

import functools
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import JSON_LINES, YAML, stem, suffix
from lexcurate.sources.formats.json_lines import checked_text, read_objects
from lexcurate.sources.lines import read_lines, read_text

LARGEST_YAML = 100_000_000
_SCHEMA = pl.Schema({"line": pl.Int64, "list": pl.String, "entry": pl.String, "synonyms": pl.String})
_LITERAL = {"lower", "orth", "text", "norm"}

Item = tuple[int | None, str, str | None, str | None]
"""A row of _SCHEMA."""


def gate_files(index: Path, encoding: str) -> Iterator[tuple[str, Path]]:
    """Each file that a lists.def names, with its major type."""
    for line, text in (row for batch in read_lines(index, encoding) for row in batch.iter_rows()):
        if text.strip() and not text.startswith("#"):
            file, major, *_ = (part.strip() for part in f"{text}:".split(":"))
            if Path(file).is_absolute() or ".." in Path(file).parts or not (index.parent / file).is_file():
                raise error_at(index, line, f"{file!r} is not a file in this folder. A line reads city.lst:city.")
            yield _checked_name(index, line, major or stem(Path(file))), index.parent / file


def bundle_form(path: Path, encoding: str) -> str | None:
    if suffix(path) in YAML:
        return "Rasa"
    if suffix(path) not in JSON_LINES:
        return None
    first = next((value for _, value in read_objects(path, encoding) if value), {})
    return "spaCy patterns" if {"label", "pattern"} <= first.keys() else None


def list_names(path: Path, encoding: str) -> tuple[str, ...]:
    status = path.stat()
    return _list_names(path, encoding, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@functools.lru_cache(256)
def _list_names(path: Path, encoding: str, _stamp: tuple[int, ...]) -> tuple[str, ...]:
    if not bundle_form(path, encoding):
        return (stem(path),)
    return tuple(sorted({name for batch in read_bundle(path, encoding) for name in batch["list"].unique()}))


def read_bundle(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """`line`, `list`, `entry` and `synonyms`. The entry is null for a pattern that is not a fixed phrase."""
    items = _rasa(path, encoding) if suffix(path) in YAML else _spacy(path, encoding)
    while some := list(itertools.islice(items, 50_000)):
        yield pl.DataFrame(some, _SCHEMA, orient="row")


def _spacy(path: Path, encoding: str) -> Iterator[Item]:
    for line, value in read_objects(path, encoding):
        if value:
            phrase = _phrase(value.get("pattern"))
            yield line, _checked_name(path, line, value.get("label")), phrase and checked_text(path, line, phrase), None


def _phrase(pattern: Any) -> str | None:
    if not isinstance(pattern, list):
        return pattern if isinstance(pattern, str) else None
    tokens = [next(iter(each.items())) for each in pattern if isinstance(each, dict) and len(each) == 1]
    words = [word for key, word in tokens if key.lower() in _LITERAL and isinstance(word, str)]
    return " ".join(words) if len(words) == len(pattern) else None


def _rasa(path: Path, encoding: str) -> Iterator[Item]:
    """A synonym's value that is in no lookup table goes to a list with the file's name."""
    blocks, synonyms = _rasa_blocks(path, encoding), dict[str, list[str]]()
    for block in blocks:
        if isinstance(value := block.get("synonym"), str):
            synonyms.setdefault(checked_text(path, None, value.strip()), []).extend(_examples(path, block))
    joined, placed = {value.casefold(): "\n".join(others) for value, others in synonyms.items()}, set()
    for block in (block for block in blocks if "lookup" in block):
        name = _checked_name(path, None, block["lookup"])
        for entry in _examples(path, block):
            placed.add(entry.casefold())
            yield None, name, entry, joined.get(entry.casefold())
    yield from ((None, stem(path), each, joined[each.casefold()]) for each in synonyms if each.casefold() not in placed)


def _rasa_blocks(path: Path, encoding: str) -> list[dict[str, Any]]:
    import yaml

    text = ""
    for piece in read_text(path, encoding):
        if len(text := text + piece) > LARGEST_YAML:
            raise error_at(path, None, f"is longer than the limit of {LARGEST_YAML:,} characters. Split it.")
    try:
        document = yaml.load(text, yaml.BaseLoader)  # This loader makes only text, lists and dicts.
    except (yaml.YAMLError, RecursionError) as error:
        raise error_at(path, None, f"is not valid YAML: {' '.join(str(error).split())}") from None
    blocks = document.get("nlu") if isinstance(document, dict) else None
    found = [each for each in blocks or [] if isinstance(each, dict) and each.keys() & {"lookup", "synonym"}]
    if not found:
        raise error_at(path, None, "has no Rasa lookup tables or synonyms under `nlu`. No other YAML is read.")
    return found


def _examples(path: Path, block: dict[str, Any]) -> list[str]:
    given = block.get("examples", "")
    if isinstance(given, str):
        given = [line.strip().removeprefix("-") for line in given.split("\n")]
    texts = [each.get("text") if isinstance(each, dict) else each for each in given]
    return [checked_text(path, None, text.strip()) for text in texts if isinstance(text, str) and text.strip()]


def _checked_name(path: Path, line: int | None, name: Any) -> str:
    """It becomes the name of a file in the export."""
    if not isinstance(name, str) or not name.isprintable() or name.strip()[:1] in ("", ".") or set(name) & set("/\\"):
        shown = repr(name) if isinstance(name, str) else "A missing or nested label"
        raise error_at(path, line, f"{shown} cannot name a list. Use text with no slash and no leading dot.")
    return name.strip()
