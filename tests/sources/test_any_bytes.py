"""Whatever a user's file holds, reading it gives rows or a `LexcurateError`."""

import json
import shutil
from functools import partial

import pytest
from format_samples import MINDMELD_QUERIES, RASA_JSON, RASA_MARKDOWN, RASA_YAML, SAMPLES, workbook
from fuzzing import ROUNDS, check_parser
from workspaces import write_files

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.sheet import read_decision_sheet
from lexcurate.sources.formats.registry import FORMATS, format_of
from lexcurate.sources.inputs import read_clicks, read_types, read_utterances
from lexcurate.sources.labelled import read_labelled
from lexcurate.sources.lists import find_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.running_text import as_running_text
from lexcurate.sources.scores import read_scores
from lexcurate.sources.survey.reading import survey_file
from lexcurate.sources.tables.roles import LIST
from lexcurate.storage.cache import Cache

READERS = {"logs": read_utterances, "clicks": read_clicks, "kg": read_types}
CASES = [(sample, kind) for sample in SAMPLES for kind in sample.kinds.split()]
DECISIONS = [["Review"], ["list", "entry", "decision", "current"], ["city", "Rome", "accept", ""], ["city", 7, "", "x"]]


def read_labelled_as_text(path):
    return as_running_text(read_labelled(path, "utf-8"))


def read_all_scores(path):
    return [row for batch in read_scores(path, "utf-8", ReadReport()) for row in batch.rows()]


def read_decisions(path):
    return read_decision_sheet(path, "utf-8").rows()


OTHER_FILES = [
    (
        read_labelled_as_text,
        "a.conll",
        b"-DOCSTART- O\n\n# id = 1\nto X O\nNew X B-city\nYork X I-city\n\nRome X S-city\n",
    ),
    (read_labelled_as_text, "a.conllu", b"# text = to Rome\n1-2\tto Rome\t_\n1\tto\tO\n2\tRome\tB-city\n"),
    (read_labelled_as_text, "a.bio", b"O\tto\nB-city\tRome\n\nU-city\tOslo\nO\t-\n"),
    (read_labelled_as_text, "a.txt", b'to [Rome](city)\'s [day : next monday]\nsee [Up]{"entity": "film"}\n'),
    (read_labelled_as_text, "a.jsonl", b'{"annot_utt": "to [city : Rome]"}\n{"text": "see [Up](film)"}\n'),
    (read_labelled_as_text, "train.txt", MINDMELD_QUERIES.encode()),
    (read_labelled_as_text, "nlu.yml", RASA_YAML.encode()),
    (read_labelled_as_text, "nlu.md", RASA_MARKDOWN.encode()),
    (read_labelled_as_text, "nlu.json", json.dumps(RASA_JSON).encode()),
    (
        read_all_scores,
        "scores.csv",
        b'list,entry,score\ncity,Rome,85%\ncity,Oslo,yes\ncity,\'=X,"1,200.5"\ncity,Up,n/a\n',
    ),
    (read_all_scores, "scores.txt", b"city\tRome\t0.5\ncity\tOslo\t-3\n"),
    (read_all_scores, "scores.jsonl", b'{"list": "city", "entry": "Rome", "score": 0.5}\n'),
    (
        read_decisions,
        "decisions.csv",
        b'Review\nlist;entry;decision;current\ncity;"Rome; IT";accept;\ncity;7;;reject\n',
    ),
    (read_decisions, "decisions.xlsx", workbook(one=DECISIONS, two=DECISIONS, notes=[["May"]])),
]


def read_input(root, sample, kind, data):
    """Read the bytes in the sample's place, as a ranking does. Return the formats of the files that gave rows."""
    shutil.rmtree(root, ignore_errors=True)
    write_files(root, {**dict(sample.beside), sample.name: data})
    settings = Settings(files={kind: {"*": {"read_as": sample.format}}} if sample.needs_setting else {})
    if kind == "lists":
        layout = locate(root)
        found = find_lists(layout, settings, Cache(layout.cache))
        files = [
            (source.path, source.file.options, source.read) for group in found.sources.values() for source in group
        ]
    else:
        path, options = root / sample.name, settings.read_options(kind)
        files = [(path, options, partial(READERS[kind], path, options))]

    formats = set()
    for path, options, read in files:
        report = ReadReport()
        if [row for batch in read(report) for row in batch.rows()]:
            formats.add(report.found.get("read_as") or format_of(path, LIST, options).name)
        report.all_warnings()
    return formats


def name_of(sample):
    return f"{sample.format}-{sample.name}"


def test_every_format_has_a_sample():
    assert {sample.format for sample in SAMPLES} == {format.name for format in FORMATS}


def check_input(root, sample, kind, rounds):
    assert check_parser(partial(read_input, root, sample, kind), sample.data, rounds) == {sample.format}


@pytest.mark.parametrize("sample", {sample.format: sample for sample in reversed(SAMPLES)}.values(), ids=name_of)
def test_any_bytes_in_each_format(tmp_path, sample):
    check_input(tmp_path, sample, sample.kinds.split()[-1], rounds=2)


@pytest.mark.slow
@pytest.mark.parametrize(("sample", "kind"), CASES, ids=[f"{name_of(sample)}-{kind}" for sample, kind in CASES])
def test_any_bytes_in_each_sample_as_each_kind_of_input(tmp_path, sample, kind):
    check_input(tmp_path, sample, kind, rounds=12)


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=name_of)
def test_any_bytes_in_the_survey_of_init(tmp_path, sample):
    def survey(data):
        write_files(tmp_path, {**dict(sample.beside), sample.name: data})
        table = {"read_as": sample.format} if sample.needs_setting else {}
        return survey_file(tmp_path / sample.name, sample.kinds.split()[0], table, Settings())

    check_parser(survey, sample.data, rounds=3)


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize(("read", "name", "sample"), OTHER_FILES, ids=[name for _, name, _ in OTHER_FILES])
def test_any_bytes_as_labelled_text_scores_or_decisions(tmp_path, read, name, sample, rounds):
    assert check_parser(lambda data: read(write_files(tmp_path, {name: data}) / name), sample, 2 * rounds)
