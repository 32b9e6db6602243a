"""The slot lists of Home Assistant's sentence matcher, hassil."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import YAML
from lexcurate.sources.formats.assistants.fields import (
    Fields,
    array_in,
    as_object,
    as_text,
    document_format,
    find,
    object_in,
    objects_in,
    text_in,
    warn_of_skipped,
)
from lexcurate.sources.formats.assistants.hassil_templates import BadTemplate, Expander, NoFixedPhrases
from lexcurate.sources.formats.base import ListRow, require_list_name
from lexcurate.sources.formats.own_exports.manifest import BIN_LABEL
from lexcurate.sources.formats.yaml_files import read_documents, top_keys
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import quoted

_CODE = re.compile(r"-?[0-9.]+|true|false|[a-z0-9]+(?:[._][a-z0-9]+)+")
"""An `out` such as 100 or light.kitchen, which is for the program, and which nobody says."""


@dataclass
class _Value:
    """All that a list has for one `out`. The dicts are sets that keep their order."""

    phrases: dict[str, None] = field(default_factory=dict)
    ids: dict[str, None] = field(default_factory=dict)


def _is_hassil(path: Path, options: ReadOptions) -> bool:
    keys = top_keys(path, options.encoding)
    return "lists" in keys or ("language" in keys and not keys.isdisjoint({"intents", "expansion_rules"}))


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    rules: dict[str, str] = {}
    expander = Expander(rules)
    without_values = []
    with_references: list[str] = []
    for _, document in read_documents(path, options.encoding):
        for section in _sections(as_object(document, "the document")):
            rules |= {name: as_text(rule, name) for name, rule in object_in(section, "expansion_rules").items()}
            slot_lists = object_in(section, "lists")
            for label, slot_list in slot_lists.items():
                # lexcurate's export has each list whole, and then again in bins.
                if (bin := BIN_LABEL.fullmatch(label)) and bin["name"] in slot_lists:
                    continue
                if "values" not in as_object(slot_list, label):
                    without_values.append(label)
                    continue
                name = require_list_name(path, None, label)
                values = _group_by_out(path, array_in(slot_list, "values"), expander, with_references)
                yield from (_as_row(out, value, name) for out, value in values.items())
    warn_of_skipped(report, without_values, "list", "for being a range or a wildcard")
    warn_of_skipped(report, with_references, "value", "for referring to a list, or to a rule of another file")


def _sections(document: Fields) -> Iterator[Fields]:
    """Yield the document and then each block of sentences, which may have lists and rules of its own."""
    yield document
    for name, intent in object_in(document, "intents").items():
        yield from objects_in(as_object(intent, name), "data")


def _group_by_out(path: Path, items: list[Any], expander: Expander, skipped: list[str]) -> dict[str, _Value]:
    values: dict[str, _Value] = {}
    for item in items:
        template = text_in(item, "in") if isinstance(item, dict) else as_text(item, "values")
        try:
            phrases = expander.phrases(template)
        except NoFixedPhrases:
            skipped.append(template)
            continue
        except BadTemplate as error:
            advice = "Correct it, or put a backslash before each bracket that is text."
            raise error_at(path, None, f"the template {quoted(template)} {error}. {advice}") from None

        out = find(item, "out")
        ids = find(item, "metadata", "ids")
        for phrase in phrases:
            # With no `out`, the slot's value is whatever was said.
            value = values.setdefault(out if out and isinstance(out, str) else phrase, _Value())
            value.phrases[phrase] = None
            if isinstance(ids, list):
                value.ids |= dict.fromkeys(as_text(id, "ids") for id in ids)
    return values


def _as_row(out: str, value: _Value, list_name: str) -> ListRow:
    # An export repeats a text with İ in lower case, which hassil would not match otherwise.
    repeats = {phrase.lower() for phrase in value.phrases if "İ" in phrase}
    phrases = [phrase for phrase in value.phrases if phrase not in repeats]
    if out not in value.phrases and _CODE.fullmatch(out):
        return ListRow(phrases[0], list_name, phrases[1:], [*value.ids] or [out])
    return ListRow(out, list_name, phrases, [*value.ids])


HASSIL = document_format("hassil", "Home Assistant", YAML, _is_hassil, _read_rows)
