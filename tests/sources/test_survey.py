"""The survey of a file: what it shows, what it pins, and what it proposes."""

import gzip
import io
import json
from functools import partial

import polars as pl
import pytest
import xlsxwriter

from lexcurate.core.read_options import table_of
from lexcurate.core.settings import Settings
from lexcurate.sources.inputs import read_clicks, read_entries, read_types, read_utterances
from lexcurate.sources.survey import changes
from lexcurate.sources.survey.patterns import merged_tables
from lexcurate.sources.survey.proposals import propose_kind, propose_reading
from lexcurate.sources.survey.reading import survey_file
from lexcurate.sources.survey.results import InputFile
from lexcurate.sources.tables.roles import CLICKS, LIST

READERS = {
    "lists": partial(read_entries, whole_rows=True),
    "logs": read_utterances,
    "clicks": read_clicks,
    "kg": read_types,
}
BANNER = "# " + "-" * 40 + "\n# Site search\n# " + "-" * 40 + "\n"
POSTAL = "XV\t0101\tOslo\tN\t1\t\t\t\t\t49.5\t5.9\t4\nXV\t0102\tRome\tN\t1\t\t\t\t\t49.6\t-5.8\t\n"


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet(**columns):
    content = io.BytesIO()
    pl.DataFrame(columns).write_parquet(content)
    return content.getvalue()


def json_lines(*rows):
    return [json.dumps(row) for row in rows]


FILES = [
    ("lists", "a.txt", "# Towns\n\nOslo\nRome, It.\n"),
    ("lists", "a.txt", '"Oslo, N."\nRome\n'),
    ("lists", "a.txt", "Oslo\t120\nRome\t30"),
    ("lists", "a.txt", "    120 Oslo\n     30 Rome"),
    ("lists", "a.txt", "name|weight\nOslo|120\nRome|30"),
    ("lists", "a.tsv", "Oslo\nRome"),
    ("lists", "a.tsv", '"name"\t"id"\n"Oslo"\t"1"'),
    ("lists", "a.tsv", "# Towns\n# name\tweight\nOslo\t120\nRome\t30"),
    ("lists", "a.csv", "Oslo\nRome"),
    ("lists", "a.csv", "Oslo,120\nRome,30"),
    ("lists", "a.csv", "name\nOslo, N.\nRome"),
    ("lists", "a.csv", "name,name,none,7\nOslo,x,y,z"),
    ("lists", "a.csv", "Our towns\n\nsku;Place Name;aliases;city_id\nc1;Oslo;Kristiania|Tiger;7"),
    ("lists", "a.csv", "name,weight\nOslo,1\nname,weight\nRome,2\nBern,3\nTotal,6"),
    ("lists", "cities.csv.gz", gzip.compress(b"City,value\nOslo,1", mtime=0)),
    ("lists", "a.csv", "name,weight\nTromsø,1".encode("utf-16")),
    ("lists", "XV.txt", POSTAL),
    ("lists", "a.jsonl", json_lines({"name": "Oslo", "x": 1}, {"name": "Rome", "synonyms": ["Roma"]})),
    ("lists", "a.jsonl", json_lines({"label": "city", "pattern": "Oslo"})),
    ("lists", "a.yml", "nlu:\n- lookup: city\n  examples: |\n    - Oslo\n"),
    ("lists", "a.json", '["Oslo", "Rome"]'),
    ("lists", "a.json", '{"items": [{"name": "Oslo", "id": 7, "area": "n"}]}'),
    ("lists", "a.yaml", "- name: Oslo\n  aliases: [Kristiania]\n"),
    ("lists", "a.obo", "format-version: 1.2\n\n[Term]\nid: X:1\nname: Oslo\n"),
    ("lists", "a.parquet", parquet(name=["Oslo"], id=[7], area=["n"])),
    ("lists", "a.xlsx", workbook(Cover=[["About"]], Towns=[["Towns"], [], ["name", "weight"], ["Oslo", 3]])),
    ("logs", "a.txt", "to oslo\nto rome"),
    ("logs", "a.tsv", "to oslo\t3\nto rome\t1"),
    ("logs", "a.csv", "time,user_utterance,users\n1,to oslo,ann"),
    ("logs", "a.csv", BANNER + "Search term,Event count\nto oslo,3\n\nDay,Users\n1,2"),
    ("logs", "a.jsonl", json_lines({"text": "to oslo", "n": 2})),
    ("clicks", "a.tsv", "oslo\thttps://a.example/x\t3"),
    ("clicks", "a.txt", "oslo\thttps://a.example/x"),
    ("clicks", "a.csv", "page,query,clicks\nhttps://a.example/x,oslo,3"),
    ("kg", "a.tsv", "Oslo\ttype\tcity"),
    ("kg", "a.csv", "object,predicate,subject\ncity,type,Oslo"),
    ("kg", "a.ttl", '<urn:o> a <urn:City> ; <http://www.w3.org/2000/01/rdf-schema#label> "Oslo" .'),
]


@pytest.fixture
def survey(make):
    """A function that writes a file, and returns its path and a function that surveys it under a table."""

    def written(kind, name, content):
        path = make({name: content}) / name
        return path, partial(survey_file, path, kind, settings=Settings())

    return written


def entries(survey):
    return [next(iter(result.values())) for result in survey.results]


@pytest.mark.parametrize(("kind", "name", "content"), FILES, ids=range(len(FILES)))
def test_the_pinned_settings_give_the_very_rows_that_were_found(survey, kind, name, content):
    path, under = survey(kind, name, content)
    found = under({})

    def rows(table):
        options = Settings().updated({"files": {kind: {name: table}}}).read_options(kind, file_name=name)
        return [row for batch in READERS[kind](path, options, None) for row in batch.to_dicts()]

    assert rows(found.found) == rows({}) != []
    assert (found.problem, found.count) == (None, len(rows({})))
    assert under(found.found).found == found.found


def test_only_the_start_of_a_long_file_is_read(survey):
    _, under = survey("logs", "a.csv", "text,count\n" + "to oslo and on,1\n" * 400_000 + "to rome,many\n")
    found = under({})
    assert (found.problem, found.count, found.warnings) == (None, None, [])
    assert found.rows[:2] == [["text", "count"], ["to oslo and on", "1"]]


@pytest.mark.parametrize(
    ("kind", "name", "content", "expected"),
    [
        ("lists", "song.csv", "name,song\nAbba,Waterloo\nQueen,Innuendo", ["Waterloo", "Innuendo"]),
        ("lists", "a.csv", "Nr,Art,Ort\n1,Stadt,Oslo\n2,Stadt,Rom\n3,Stadt,Bern", ["Oslo", "Rom", "Bern"]),
        ("lists", "a.tsv", "XV\tOslo\nXV\tRome", ["Oslo", "Rome"]),
        ("lists", "a.txt", "Oslo,120\nRome,30", ["Oslo", "Rome"]),
        ("lists", "a.csv", "Nr;Ort\n1;Tromsø".encode("cp1252"), ["Tromsø"]),
        ("lists", "a.txt", "Oslo\nRome".encode("utf-16-le"), ["Oslo", "Rome"]),
        ("clicks", "a.tsv", "https://a.example/x\toslo hotels\t3", ["oslo hotels"]),
        ("logs", "a.csv", "who,said\nann,go to oslo\nbo,and to rome", ["go to oslo", "and to rome"]),
    ],
)
def test_a_file_with_a_problem_shows_its_rows_and_gets_a_proposal(survey, kind, name, content, expected):
    path, under = survey(kind, name, content)
    assert under({}).problem and under({}).rows
    table, proposed = propose_reading(path, kind, {}, under({}), under)
    assert entries(proposed) == entries(under(table | proposed.found)) == expected


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("export.csv", "time,query\n1,to oslo", "logs"),
        ("export.csv", "day,User Query\n1,to oslo", "logs"),
        ("export.csv", "session_id,eingabe\na1,nach oslo", "logs"),
        ("export.csv", "tag,eingabe\n1,wie ist das wetter in oslo", "logs"),
        ("export.csv", "film,plot\nUp,a man flies his house far away", "lists"),
        ("may-log.csv", "who,said\nann,hi", "logs"),
        ("a.txt", "please take me to oslo\nwhat is the weather in rome", "logs"),
        ("clicks.csv", "query,url\noslo,https://a.example", "clicks"),
        ("catalogue.csv", "title,text\nUp,a man flies his house far away", "lists"),
        ("chat-apps.csv", "name\nSignal", "lists"),
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0", "left out"),
    ],
)
def test_a_loose_file_is_told_by_its_header_and_its_name(survey, name, content, kind):
    path, under = survey("lists", name, content)
    assert propose_kind(path, under({})) == kind


def test_roles_and_the_header_can_be_changed_in_any_order(survey):
    path, under = survey("lists", "a.csv", "name,,weight\nAbba,Waterloo,3")
    file = InputFile(str(path), "lists", "lists", survey=under({}))
    entry, _, synonyms, *_ = LIST.roles

    def results(table):
        file.table, file.survey = table, under(table)
        return [tuple(result.values()) for result in file.survey.results]

    assert changes.with_role(file, 0, None) is None
    assert results(changes.with_role(file, 1, entry)) == [("Waterloo", 3)]
    assert results(changes.with_role(file, 0, synonyms)) == [("Waterloo", 3, "Abba")]
    assert results(changes.with_role(file, 2, None)) == [("Waterloo", "Abba")]
    assert results(changes.with_role(file, 1, synonyms)) == [("Abba", "Waterloo")]
    assert results(changes.with_header(file, None)) == [("name", None), ("Abba", "Waterloo")]
    assert results(changes.with_header(file, 1)) == [("Abba", 3, "Waterloo")]


def test_two_required_columns_can_be_chosen_one_after_the_other(survey):
    path, under = survey("clicks", "a.tsv", "https://a.example/x\tto the inn\toslo hotels")
    file = InputFile(str(path), "clicks", "clicks", {"clicks_column": "none"}, under({}))
    for index, role in zip((2, 0), CLICKS.roles, strict=False):
        file.table = changes.with_role(file, index, role)
        file.survey = under(file.table)
    assert file.survey.results == [{"text": "oslo hotels", "site": "a.example", "count": 1}]


def test_a_pattern_is_used_only_where_all_its_files_read_alike():
    one, other = {"text_column": "a", "count_column": "n"}, {"text_column": "b"}
    wanted = {"web-01.csv": one, "web-02.csv": one, "app.csv": other, "x.txt": other, "y.txt": other}
    assert merged_tables("logs", {}, wanted) == {"*.txt": other, "web-*.csv": one, "app.csv": other}

    in_latin = {"may.csv": {**one, "encoding": "windows-1252"}}
    assert merged_tables("logs", {}, in_latin, may_grow=True) == {"*.csv": one, **in_latin}

    tables = merged_tables("logs", {"*": one}, wanted)
    assert {name: table_of(tables, name) for name in wanted} == wanted
    assert merged_tables("logs", tables, wanted) == tables
