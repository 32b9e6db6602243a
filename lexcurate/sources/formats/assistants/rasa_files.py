"""What one file of Rasa's training data holds, whether it is in YAML, or in the older Markdown or JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexcurate.core.errors import error_at
from lexcurate.sources.file_names import YAML, suffix
from lexcurate.sources.formats import json_files, yaml_files
from lexcurate.sources.formats.base import require_list_name, require_text
from lexcurate.sources.formats.markup import MarkedText, Slot, label_and_value, parse_brackets
from lexcurate.sources.lines import iter_lines, read_start

MARKDOWN_HEADING = re.compile(r"#+\s*(?P<kind>intent|synonym|regex|lookup)\s*:(?P<name>.*)")
UNMAPPED = "unmapped_synonyms"
"""A key that Rasa ignores, under which an export keeps the synonyms that Rasa must not map."""

_JSON_KEY = "rasa_nlu_data"
_KINDS = ("intent", "synonym", "regex", "lookup")
_MARKDOWN_ITEM = re.compile(r"[-*+]\s*(.+)")
_LOOKUP_FILE = re.compile(r"[\w.-]+(?:[/\\][\w.-]+)+\.txt")
"""Rasa takes a table's one phrase for a file if there is such a file. Without a folder, it may well be a name."""
_LONGEST_OFFSET = 9

Example = tuple[int | None, str | MarkedText]
"""The line if it is known, and a text with its markup, or one whose slots the file gives apart."""


@dataclass
class TrainingData:
    """The parts of one file. Blocks with the same name are joined."""

    tables: dict[str, list[str]] = field(default_factory=dict)
    table_files: list[tuple[str, str]] = field(default_factory=list)
    """The name and the path, as typed, of each lookup table that is in a file of its own."""
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """By the value that they stand for."""
    examples: list[Example] = field(default_factory=list)
    regexes: list[str] = field(default_factory=list)
    """Their names."""
    unmapped: list[tuple[str, str]] = field(default_factory=list)
    """Each synonym under `UNMAPPED`, and its entry."""
    unknown_blocks: int = 0

    def marked_examples(self) -> Iterator[MarkedText]:
        return (parse_brackets(example) if isinstance(example, str) else example for _, example in self.examples)


def is_training_data(path: Path, encoding: str) -> bool:
    """Return whether a file declares NLU data in the way that its ending calls for."""
    if suffix(path) in YAML:
        return "nlu" in yaml_files.top_keys(path, encoding)
    if suffix(path) == ".json":
        return _JSON_KEY in json_files.top_keys(path, encoding)
    return suffix(path) == ".md" and _has_markdown_heading(path, encoding)


def read_training_data(path: Path, encoding: str) -> TrainingData:
    """Return what a file holds. One with none of Rasa's endings is YAML, unless it has Markdown's headings."""
    data = TrainingData()
    if suffix(path) == ".json":
        _add_json(data, path, json_files.load_json(path, encoding))
    elif suffix(path) == ".md" or (suffix(path) not in YAML and _has_markdown_heading(path, encoding)):
        _add_markdown(data, path, encoding)
    else:
        _add_yaml(data, path, yaml_files.load_yaml(path, encoding))
    return data


def _has_markdown_heading(path: Path, encoding: str) -> bool:
    return any(
        text.lstrip().startswith("##") and MARKDOWN_HEADING.match(text.strip()) for text in read_start(path, encoding)
    )


def _add_block(data: TrainingData, path: Path, line: int | None, kind: str, name: Any, texts: list[str]) -> None:
    if kind == "intent":
        data.examples += [(line, text) for text in texts]
    elif kind == "regex":
        data.regexes.append(require_text(path, line, str(name).strip()))
    elif kind == "lookup":
        data.tables.setdefault(require_list_name(path, line, name), []).extend(texts)
    elif values := _texts(path, [name]):
        data.synonyms.setdefault(values[0], []).extend(texts)
    else:
        data.unknown_blocks += 1


def _add_yaml(data: TrainingData, path: Path, document: Any) -> None:
    fields = document if isinstance(document, dict) else {"nlu": document}
    for block in _items(path, fields, "nlu"):
        kinds = [kind for kind in _KINDS if isinstance(block, dict) and kind in block]
        if not kinds:
            data.unknown_blocks += 1
        for kind in kinds:
            texts = _yaml_examples(path, block.get("examples"))
            if kind == "lookup" and len(texts) == 1 and _LOOKUP_FILE.fullmatch(texts[0]):
                data.table_files.append((require_list_name(path, None, block[kind]), texts[0]))
            else:
                _add_block(data, path, None, kind, block[kind], texts)

    for phrase in _objects(data, _items(path, fields, UNMAPPED)):
        if len(pair := _texts(path, [phrase.get("text"), phrase.get("entry")])) == 2:
            data.unmapped.append((pair[0], pair[1]))


def _yaml_examples(path: Path, examples: Any) -> list[str]:
    """Return a block's examples, which are one text with a dash before each, or a list of texts or of objects."""
    if isinstance(examples, str):
        lines = (line.strip() for line in examples.split("\n"))
        return _texts(path, [line.removeprefix("-") for line in lines if not line.startswith("#")])
    if not isinstance(examples, list | None):
        raise error_at(path, None, "has `examples` that are neither a text nor a list. Put a dash before each.")
    return _texts(path, [item.get("text") if isinstance(item, dict) else item for item in examples or []])


def _add_markdown(data: TrainingData, path: Path, encoding: str) -> None:
    kind = None
    name = ""
    for line, text in _without_html_comments(path, encoding):
        if heading := MARKDOWN_HEADING.match(text):
            kind = heading["kind"]
            name = heading["name"]
        elif text.startswith("##"):  # A story or a response.
            kind = None
        elif kind and (item := _MARKDOWN_ITEM.match(text)):
            _add_block(data, path, line, kind, name, [item[1]])
        elif kind == "lookup" and text and not text.startswith(("#", "-", "*", "+")):
            data.table_files.append((require_list_name(path, line, name), text))


def _without_html_comments(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    in_comment = False
    characters = 0
    for line, text in iter_lines(path, encoding):
        characters += len(text)
        if characters > yaml_files.LARGEST_YAML:
            raise error_at(path, None, f"is longer than the limit of {yaml_files.LARGEST_YAML:,} characters. Split it.")
        kept = []
        for piece in re.split("(<!--|-->)", text):
            if piece == ("-->" if in_comment else "<!--"):
                in_comment = not in_comment
            elif not in_comment:
                kept.append(piece)
        yield line, "".join(kept).strip()


def _add_json(data: TrainingData, path: Path, document: Any) -> None:
    fields = document.get(_JSON_KEY) if isinstance(document, dict) else None
    if not isinstance(fields, dict):
        raise error_at(path, None, f"has no object under `{_JSON_KEY}`, as Rasa's training data has. Add one.")

    for table in _objects(data, _items(path, fields, "lookup_tables")):
        if isinstance(table.get("elements"), str):
            typed = require_text(path, None, str(table["elements"]))
            data.table_files.append((require_list_name(path, None, table.get("name")), typed))
        else:
            _add_block(data, path, None, "lookup", table.get("name"), _texts(path, _items(path, table, "elements")))
    for block in _objects(data, _items(path, fields, "entity_synonyms")):
        _add_block(data, path, None, "synonym", block.get("value"), _texts(path, _items(path, block, "synonyms")))
    for block in _objects(data, _items(path, fields, "regex_features")):
        _add_block(data, path, None, "regex", block.get("name"), [])
    for example in _objects(data, _items(path, fields, "common_examples")):
        if isinstance(example.get("text"), str):
            text = require_text(path, None, str(example["text"]))
            slots = [_json_slot(entity, len(text)) for entity in _items(path, example, "entities")]
            data.examples.append((None, MarkedText(text, sorted(slots, key=lambda slot: (slot.start, -slot.end)))))


def _json_slot(entity: Any, text_length: int) -> Slot:
    """Return an entity's slot, which has no label if its offsets are not in the text."""
    offsets = [entity.get("start"), entity.get("end")] if isinstance(entity, dict) else [None]
    if all(isinstance(offset, str) and offset.isdecimal() and len(offset) <= _LONGEST_OFFSET for offset in offsets):
        start, end = (int(str(offset)) for offset in offsets)
        if start < end <= text_length:
            return Slot(start, end, *label_and_value(entity))
    return Slot(0, 0, "")


def _items(path: Path, fields: dict[str, Any], key: str) -> list[Any]:
    items = fields.get(key) or []
    if not isinstance(items, list):
        raise error_at(path, None, f"has no list under `{key}`, as Rasa's training data has. Make it one.")
    return items


def _objects(data: TrainingData, items: list[Any]) -> list[dict[str, Any]]:
    objects = [item for item in items if isinstance(item, dict)]
    data.unknown_blocks += len(items) - len(objects)
    return objects


def _texts(path: Path, items: list[Any]) -> list[str]:
    texts = [text for item in items if isinstance(item, str) and (text := item.strip())]
    require_text(path, None, "".join(texts))
    return texts
