"""Rasa's training data: its lookup tables and synonyms as lists."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import YAML
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name, require_text
from lexcurate.sources.formats.yaml_files import load_yaml, top_keys
from lexcurate.sources.read_report import ReadReport


def _is_training_data(path: Path, options: ReadOptions) -> bool:
    return "nlu" in top_keys(path, options.encoding)


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    return batches_of(path, _read_rasa(path, options.encoding))


def _read_rasa(path: Path, encoding: str) -> Iterator[ListRow]:
    """Yield each lookup table as a list. A synonym's value that is in no table goes to a list with the file's name."""
    blocks = _read_rasa_blocks(path, encoding)
    synonyms = _rasa_synonyms(path, blocks)
    synonym_cells = {value.casefold(): examples for value, examples in synonyms.items()}

    in_lookup_tables = set()
    for block in blocks:
        if "lookup" not in block:
            continue
        name = require_list_name(path, None, block["lookup"])
        for entry in _rasa_examples(path, block):
            in_lookup_tables.add(entry.casefold())
            yield ListRow(entry, name, synonym_cells.get(entry.casefold(), ()))

    for value in synonyms:
        if value.casefold() not in in_lookup_tables:
            yield ListRow(value, None, synonym_cells[value.casefold()])


def _read_rasa_blocks(path: Path, encoding: str) -> list[dict[str, Any]]:
    """Return the lookup tables and synonyms under `nlu`."""
    document = load_yaml(path, encoding)
    nlu = document.get("nlu") if isinstance(document, dict) else None
    return [block for block in nlu or [] if isinstance(block, dict) and block.keys() & {"lookup", "synonym"}]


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


RASA = Format("rasa", "Rasa", YAML, _is_training_data, read_lists=_read_lists)
