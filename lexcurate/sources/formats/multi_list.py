"""Files that hold several lists: GATE's lists.def, Rasa's training data and spaCy's patterns."""

import functools
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import JSON_LINES, YAML, stem, suffix
from lexcurate.sources.formats.json_lines import as_cell, read_objects, require_text
from lexcurate.sources.lines import iter_lines, read_text

LARGEST_YAML = 100_000_000
"""In characters. A YAML file is parsed whole."""

_SCHEMA = pl.Schema({"line": pl.Int64, "list": pl.String, "entry": pl.String, "synonyms": pl.String, "ids": pl.String})
_SchemaRow = tuple[int | None, str, str | None, str | None, str | None]
_BATCH_ROWS = 50_000
_FILES_REMEMBERED = 256
_SPACY_TEXT_ATTRIBUTES = {"lower", "orth", "text", "norm"}
"""The attributes by which a token pattern asks for one fixed word."""


def read_gate_index(index: Path, encoding: str) -> Iterator[tuple[str, Path]]:
    """Yield the list's name and the file for each line of a lists.def. The name is GATE's major type."""
    for line, text in iter_lines(index, encoding):
        if not text.strip() or text.startswith("#"):
            continue
        fields = [field.strip() for field in text.split(":")]
        file = Path(fields[0])
        major_type = fields[1] if len(fields) > 1 else ""

        leaves_folder = file.is_absolute() or ".." in file.parts
        if leaves_folder or not (index.parent / file).is_file():
            raise error_at(index, line, f"{fields[0]!r} is not a file in this folder. A line reads city.lst:city.")
        yield _require_list_name(index, line, major_type or stem(file)), index.parent / file


def multi_list_format(path: Path, encoding: str) -> str | None:
    """Return the name of the format if `read_multi_list` reads the file, and None if it holds just one list."""
    if suffix(path) in YAML:
        return "Rasa"
    if suffix(path) not in JSON_LINES:
        return None

    first_object = next((fields for _, fields in read_objects(path, encoding) if fields), {})
    return "spaCy patterns" if {"label", "pattern"} <= first_object.keys() else None


def list_names(path: Path, encoding: str) -> tuple[str, ...]:
    """Return the names of the lists in a file. A file with one list gives it its own name."""
    if suffix(path) not in JSON_LINES | YAML:
        return (stem(path),)
    status = path.stat()
    return _read_list_names(path, encoding, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@functools.lru_cache(_FILES_REMEMBERED)
def _read_list_names(path: Path, encoding: str, _stamp: tuple[int, ...]) -> tuple[str, ...]:
    """Read the whole file for its lists' names. `_stamp` keeps a changed file from being answered from memory."""
    if not multi_list_format(path, encoding):
        return (stem(path),)
    names = {name for batch in read_multi_list(path, encoding) for name in batch["list"].unique()}
    return tuple(sorted(names))


def read_multi_list(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """Yield batches of `line`, `list`, `entry`, `synonyms` and `ids`, from a file of Rasa's or spaCy's.

    The entry is null for a pattern that is not a fixed phrase. The line is null in YAML.
    """
    rows = _read_rasa(path, encoding) if suffix(path) in YAML else _read_spacy(path, encoding)
    while batch := list(itertools.islice(rows, _BATCH_ROWS)):
        yield pl.DataFrame(batch, _SCHEMA, orient="row")


def _read_spacy(path: Path, encoding: str) -> Iterator[_SchemaRow]:
    for line, fields in read_objects(path, encoding):
        if not fields:
            continue
        name = _require_list_name(path, line, fields.get("label"))
        phrase = _fixed_phrase(fields.get("pattern"))
        if phrase:
            require_text(path, line, phrase)
        yield line, name, phrase, None, as_cell(path, line, fields.get("id"))


def _fixed_phrase(pattern: Any) -> str | None:
    """Return the one phrase that a spaCy pattern matches, or None if it matches more."""
    if isinstance(pattern, str):
        return pattern
    if not isinstance(pattern, list):
        return None

    words = []
    for token in pattern:
        if not isinstance(token, dict) or len(token) != 1:
            return None
        attribute, word = next(iter(token.items()))
        if attribute.lower() not in _SPACY_TEXT_ATTRIBUTES or not isinstance(word, str):
            return None
        words.append(word)
    return " ".join(words)


def _read_rasa(path: Path, encoding: str) -> Iterator[_SchemaRow]:
    """Yield each lookup table as a list. A synonym's value that is in no table goes to a list with the file's name."""
    blocks = _read_rasa_blocks(path, encoding)
    synonyms = _rasa_synonyms(path, blocks)
    synonym_cells = {value.casefold(): "\n".join(examples) for value, examples in synonyms.items()}

    in_lookup_tables = set()
    for block in blocks:
        if "lookup" not in block:
            continue
        name = _require_list_name(path, None, block["lookup"])
        for entry in _rasa_examples(path, block):
            in_lookup_tables.add(entry.casefold())
            yield None, name, entry, synonym_cells.get(entry.casefold()), None

    for value in synonyms:
        if value.casefold() not in in_lookup_tables:
            yield None, stem(path), value, synonym_cells[value.casefold()], None


def _read_rasa_blocks(path: Path, encoding: str) -> list[dict[str, Any]]:
    """Return the lookup tables and synonyms under `nlu`."""
    document = _load_yaml(path, encoding)
    nlu = document.get("nlu") if isinstance(document, dict) else None
    blocks = [block for block in nlu or [] if isinstance(block, dict) and block.keys() & {"lookup", "synonym"}]
    if not blocks:
        raise error_at(path, None, "has no Rasa lookup tables or synonyms under `nlu`. No other YAML is read.")
    return blocks


def _load_yaml(path: Path, encoding: str) -> Any:
    import yaml  # Slow to import.

    text = ""
    for chunk in read_text(path, encoding):
        text += chunk
        if len(text) > LARGEST_YAML:
            raise error_at(path, None, f"is longer than the limit of {LARGEST_YAML:,} characters. Split it.")

    try:
        return yaml.load(text, yaml.BaseLoader)  # This loader makes only text, lists and dicts.
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise error_at(path, None, f"is not valid YAML: {reason}") from None


def _rasa_synonyms(path: Path, blocks: list[dict[str, Any]]) -> dict[str, list[str]]:
    """Return the synonyms of each value that has a `synonym` block."""
    synonyms: dict[str, list[str]] = {}
    for block in blocks:
        if isinstance(block.get("synonym"), str):
            value = require_text(path, None, block["synonym"].strip())
            synonyms.setdefault(value, []).extend(_rasa_examples(path, block))
    return synonyms


def _rasa_examples(path: Path, block: dict[str, Any]) -> list[str]:
    """Return a block's examples, which are one text with a dash before each, or a list of texts or of objects."""
    examples = block.get("examples", "")
    if isinstance(examples, str):
        examples = [line.strip().removeprefix("-") for line in examples.split("\n")]

    texts = [example.get("text") if isinstance(example, dict) else example for example in examples]
    return [require_text(path, None, text.strip()) for text in texts if isinstance(text, str) and text.strip()]


def _require_list_name(path: Path, line: int | None, label: Any) -> str:
    """Return a label as a list's name, provided that it can also name a file in an export."""
    if isinstance(label, str):
        name = label.strip()
        has_slash = "/" in name or "\\" in name
        if name and label.isprintable() and not name.startswith(".") and not has_slash:
            return name

    description = repr(label) if isinstance(label, str) else "A missing or nested label"
    raise error_at(path, line, f"{description} cannot name a list. Use text with no slash and no leading dot.")
