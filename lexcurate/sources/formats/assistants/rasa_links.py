"""Which list each of Rasa's synonyms belongs in, which may take all of a project's files to tell.

A synonym names only its value, and no list. The value's lists are the first of these that there are:

1. the lookup tables that hold it in the synonym's own file;
2. those that hold it in the other files;
3. in a project, the entities that the examples label it as;
4. the list that is named after the synonym's file.
"""

import contextlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypedDict

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.assistants.rasa_files import TrainingData, read_training_data
from lexcurate.sources.formats.base import FileLinks
from lexcurate.sources.lines import iter_lines

_MOST_FOLDERS_UP = 5


class Facts(TypedDict):
    """What one file's reader needs to know of the others."""

    lists_of: dict[str, dict[str, str]]
    """The lists of each value, `folded`, that none of the file's own tables holds.

    Each has the value's spelling in its table, or "" if no table has the value.
    """
    value_of: dict[str, str]
    """The value of each text that the file's examples label, `folded`, if any file makes it a synonym."""
    labels_are_lists: bool
    """Whether the project has no lookup table, so that the values that its examples label are all that it has."""


class Mention(NamedTuple):
    """A labelled span of an example."""

    label: str
    value: str
    text: str


def folded(value: str) -> str:
    """Return what a value is known by, whatever its case, its spaces and its Unicode form."""
    return " ".join(unicodedata.normalize("NFC", value).casefold().split())


def mentions_in(data: TrainingData) -> Iterator[Mention]:
    for example in data.marked_examples():
        for slot in example.slots:
            text = " ".join(example.text[slot.start : slot.end].split())
            if slot.label and text:
                yield Mention(slot.label, (slot.value or "").strip() or text, text)


def link(files: Sequence[tuple[Path, ReadOptions]], is_project: bool) -> list[FileLinks]:
    """Return the `Facts` of each file, and the lookup files that it names."""
    contents = [read_training_data(path, options.encoding) for path, options in files]
    table_files = [
        [(name, _find_table_file(path, typed)) for name, typed in data.table_files]
        for (path, _), data in zip(files, contents, strict=True)
    ]
    labels_are_lists = is_project and not any(data.tables or data.table_files for data in contents)
    mentions = [set(mentions_in(data)) for data in contents]
    homeless = [_homeless_values(data, of_file) for data, of_file in zip(contents, mentions, strict=True)]
    wanted = set().union(*homeless)

    in_tables: dict[str, dict[str, str]] = defaultdict(dict)
    for (_, options), data, named in zip(files, contents, table_files, strict=True):
        for name, phrase in _table_phrases(data, named, options.encoding) if wanted else ():
            if folded(phrase) in wanted:
                in_tables[folded(phrase)].setdefault(name, phrase)
    value_of = {folded(text): value for data in contents for value, texts in data.synonyms.items() for text in texts}
    labels = _labels_of_values(set().union(*mentions), value_of) if is_project else {}

    links = []
    for values, of_file, named in zip(homeless, mentions, table_files, strict=True):
        lists_of = {
            value: in_tables.get(value) or dict.fromkeys(sorted(labels.get(value, ())), "") for value in sorted(values)
        }
        labelled = sorted({folded(mention.value) for mention in of_file} & value_of.keys())
        own_values = {text: value_of[text] for text in labelled}
        facts = Facts(lists_of=lists_of, value_of=own_values, labels_are_lists=labels_are_lists)
        links.append(FileLinks(facts, named))
    return links


def _homeless_values(data: TrainingData, mentions: set[Mention]) -> set[str]:
    values = {folded(value) for value in data.synonyms}
    values.update(folded(mention.value) for mention in mentions if mention.value != mention.text)
    if values:
        values.difference_update(folded(phrase) for table in data.tables.values() for phrase in table)
    return values


def _table_phrases(data: TrainingData, named: list[tuple[str, Path]], encoding: str) -> Iterator[tuple[str, str]]:
    for name, table in data.tables.items():
        yield from ((name, phrase) for phrase in table)
    for name, path in named:
        yield from ((name, text.strip()) for _, text in iter_lines(path, encoding))


def _labels_of_values(mentions: set[Mention], value_of: dict[str, str]) -> dict[str, set[str]]:
    """Return the labels that each value has in the examples, under its own name or a synonym."""
    labels: dict[str, set[str]] = defaultdict(set)
    for mention in mentions:
        labels[folded(mention.value)].add(mention.label)
        if value := value_of.get(folded(mention.value)):
            labels[folded(value)].add(mention.label)
    return labels


def _find_table_file(path: Path, typed: str) -> Path:
    """Return a lookup file. Rasa looks in the folder that it is run from, which is the project's."""
    relative = PurePosixPath(typed.replace("\\", "/"))
    if relative.is_absolute() or ".." in relative.parts:
        raise error_at(
            path, None, f"names the lookup file {typed!r}. Give its path from the project's folder, without `..`."
        )
    for folder in path.parents[:_MOST_FOLDERS_UP]:
        with contextlib.suppress(OSError):  # The name may be too long for a file.
            if (folder / relative).is_file():
                return folder / relative
    problem = f"names the lookup file {typed[:200]!r}, which does not exist."
    raise error_at(path, None, f"{problem} Correct the path, or if it is an entry, put a dash before it.")
