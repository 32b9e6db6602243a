"""Rasa's training data: its lookup tables and synonyms as lists, and its examples as a log."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lexcurate.core.display import counted, some_of
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import YAML, suffix
from lexcurate.sources.formats.assistants.rasa_export import exported_rows, is_exported
from lexcurate.sources.formats.assistants.rasa_files import TrainingData, is_training_data, read_training_data
from lexcurate.sources.formats.assistants.rasa_links import Facts, folded, link, mentions_in
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name
from lexcurate.sources.formats.yaml_files import top_keys
from lexcurate.sources.read_report import ReadReport

_TELLING_KEYS = {"version", "stories", "rules", "flows", "responses", "test_cases", "session_config", "pipeline"}
_SHARED_KEYS = {"intents", "entities", "slots", "forms", "actions", "e2e_actions", "config", "fixtures", "policies"}
"""Stories, rules, responses and domains have one of the telling keys, and no key that is not in these two."""
_ALONE = Facts(lists_of={}, value_of={}, labels_are_lists=False)


def _is_rasa(path: Path, options: ReadOptions) -> bool:
    if suffix(path) not in YAML:
        return is_training_data(path, options.encoding)
    keys = top_keys(path, options.encoding)
    return "nlu" in keys or (not keys.isdisjoint(_TELLING_KEYS) and keys <= _TELLING_KEYS | _SHARED_KEYS)


def _read(path: Path, options: ReadOptions, report: ReadReport) -> TrainingData:
    if suffix(path) in YAML and _is_rasa(path, options) and not is_training_data(path, options.encoding):
        report.is_companion = True
        report.note("no NLU data")
        return TrainingData()

    data = read_training_data(path, options.encoding)
    if data.unknown_blocks:
        blocks = counted(data.unknown_blocks, "unused block")
        report.warn(f"has {blocks}. A block is an intent, a lookup table, a synonym or a regex, with its name.")
    return data


def _read_utterances(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    data = _read(path, options, report)
    if not data.examples and not report.is_companion:
        report.warn("has no examples under an intent, so it adds nothing to the logs.")
    return (example.text for example in data.marked_examples())


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    data = _read(path, options, report)
    if data.table_files:
        report.is_companion = True
        report.note(f"names {some_of([typed for _, typed in data.table_files])}")
    if is_exported(path, options.encoding):
        return batches_of(path, exported_rows(data))

    if data.regexes:
        report.note(f"regexes left out: {some_of(list(dict.fromkeys(data.regexes)))}")
    facts: Facts = options.links or _ALONE
    if facts["labels_are_lists"]:
        report.note("labelled values as lists, since the project has no lookup table")
    return batches_of(path, _rows(path, data, facts))


def _rows(path: Path, data: TrainingData, facts: Facts) -> Iterator[ListRow]:
    """Yield the lookup tables, then the values that have synonyms and are in none of them, then any labelled ones."""
    synonyms: dict[str, dict[str, None]] = defaultdict(dict)
    for value, texts in data.synonyms.items():
        synonyms[folded(value)].update(dict.fromkeys(texts))
    mentions = list(dict.fromkeys(mentions_in(data)))
    renamed = [mention for mention in mentions if folded(mention.value) != folded(mention.text)]
    for mention in renamed:
        synonyms[folded(mention.value)][mention.text] = None

    in_tables = set()
    for name, table in data.tables.items():
        for entry in table:
            key = folded(entry)
            if key in synonyms:
                in_tables.add(key)
            yield ListRow(entry, name, list(synonyms.get(key, ())))

    for value in dict.fromkeys([*data.synonyms, *(mention.value for mention in renamed)]):
        if folded(value) in in_tables:
            continue
        texts = list(synonyms[folded(value)])
        spellings = facts["lists_of"].get(folded(value), {})
        for name, spelling in spellings.items():
            yield ListRow(spelling or value, require_list_name(path, None, name), texts)
        if not spellings and value in data.synonyms:
            yield ListRow(value, None, texts)

    if facts["labels_are_lists"]:
        for mention in mentions:
            value = facts["value_of"].get(folded(mention.value), mention.value)
            yield ListRow(value, require_list_name(path, None, mention.label))


# Markdown has no ending of its own among the formats, and so comes under .txt.
RASA = Format(
    "rasa",
    "Rasa",
    {*YAML, ".json", ".txt"},
    _is_rasa,
    read_lists=_read_lists,
    read_utterances=_read_utterances,
    link=link,
)
