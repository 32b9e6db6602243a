"""Lists, logs and clicks in every format, and the settings that say how to read them."""

import csv
import gzip
import io
import json
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcurate import LexcurateError, Workspace
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.sources.inputs import read_clicks, read_entries, read_utterances
from lexcurate.sources.lines import LONGEST_LINE
from lexcurate.sources.read_report import ReadReport

AWKWARD = ["NA", "null", "None", "007", "1e3", "true", '12" Single', '"Heroes', "Paris, Texas", "a;b", "\\N"]
GEONAME = "\t".join(["1", "Oslo", "Oslo", "OSL,Christiania", *[""] * 10, "580000", "", "", "", ""])


def rows(path, reader=read_entries, kind="lists", **flags):
    options = Settings().updated(flags).read_options(kind)
    return [row for batch in reader(path, options) for row in batch.rows()]


def write_list(path, entries):
    """Write the entries, each with the weight 2, in the format that the path names."""
    table = [("Name", "Weight"), *((entry, "2") for entry in entries)]
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([("My list",), *table]):
                sheet.write_row(number, 0, row)
    elif path.suffix == ".parquet":
        pl.DataFrame(table[1:], table[0], orient="row").write_parquet(path)
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(json.dumps({"name": entry, "weight": 2}) for entry in entries))
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress("\n".join(map("\t".join, table)).encode()))
    else:
        text = io.StringIO()
        separator = ";" if path.suffix == ".CSV" else ","
        csv.writer(text, delimiter=separator).writerows(table)
        path.write_bytes(text.getvalue().encode("utf-16"))
    return path


@pytest.mark.parametrize("suffix", ["csv", "CSV", "tsv.gz", "jsonl", "parquet", "xlsx"])
@settings(max_examples=8, derandomize=True, deadline=None)
@given(more=st.lists(st.text("a7 \",;'é京", min_size=1, max_size=6).map(str.strip).filter(bool), max_size=5))
def test_every_cell_is_kept_as_typed(tmp_path_factory, suffix, more):
    path = write_list(tmp_path_factory.getbasetemp() / f"a [2020].{suffix}", AWKWARD + more)
    assert rows(path) == [(entry, 2.0) for entry in AWKWARD + more]


@pytest.mark.parametrize(
    ("name", "content", "flags", "expected"),
    [
        ("a.txt", "Paris, Texas\n", {}, [("Paris, Texas",)]),
        ("a.csv", "name\nParis, Texas\n", {}, [("Paris, Texas",)]),
        ("a.csv", "Cities;\n;\nNAME;Weight\n\nOslo;0,5\nRome;\n", {}, [("Oslo", 0.5), ("Rome", None)]),
        ("a.csv", 'name,aliases\nOslo,"a, b | c"\n', {}, [("Oslo", "a, b\nc")]),
        ("a.csv", "ort,zahl\nOslo,3\n", {"entry_column": "Ort", "weight_column": 2}, [("Oslo", 3)]),
        ("a.csv", "1,Oslo\n", {"entry_column": "2", "no_header": "lists"}, [("Oslo",)]),
        ("a.txt", GEONAME, {}, [("Oslo", 580000, "OSL\nChristiania")]),
        ("a.tsv", 'tconst\tprimaryTitle\ntt1\t"Up"\ntt2\t\\N\n', {}, [('"Up"',)]),
        ("a.jsonl", '{"name": 1e3}\n{"name": "b", "synonyms": ["c, d"]}', {}, [("1e3", None), ("b", "c, d")]),
    ],
)
def test_lists(make, name, content, flags, expected):
    assert rows(make({name: content}) / name, **flags) == expected


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.csv", "ort,zahl\nOslo,3\n", "1 'ort', 2 'zahl'.*--entry-column"),
        ("a.csv", 'name,weight\n"Heroes,1\nUp,2\n12",3\n', "line 2: has a stray quote"),
        ("a.csv", 'name\n"Heroes\nUp\n', "line 2: has a stray quote"),
        ("a.csv", "name,note\nParis, Texas,x\n", "line 2: has more"),
        ("a.csv", "name;weight\nOslo;1.234\n", "line 2: the weight"),
        ("a.txt", "a\n" + "b" * 10_001, "line 2: an entry is longer"),
        ("a.jsonl", '{"name": "a"}\n{', "line 2: is not a JSON object"),
        ("a.xlsx", "text", "not a readable workbook"),
        ("a.parquet", "text", "not readable Parquet"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_unclear_is_refused(make, name, content, problem):
    with pytest.raises(LexcurateError, match=problem):
        rows(make({name: content}) / name)


def test_bombs_are_refused(tmp_path):
    data = (b"a" * 999 + b"\n") * 20_000
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", data)
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        book.add_worksheet().write(1_000_000, 16_000, "far")
    for name in ("a.txt.gz", "a.xlsx", "b.xlsx"):
        with pytest.raises(LexcurateError, match=f"{name}: .* the limit"):
            rows(tmp_path / name)


def test_files_with_several_lists(make):
    patterns = [("film", "Up"), ("song", [{"LOWER": "hey"}, {"LOWER": "you"}]), ("song", [{"IS_DIGIT": True}])]
    files = {
        "lists.def": "towns.lst:city:small\n",
        "towns.lst": "Oslo\tcountry=NO\n",
        "nlu.yml": "nlu:\n- lookup: code\n  examples: |\n    - 007\n- synonym: 007\n  examples: |\n    - Bond\n",
        "p.jsonl": [json.dumps({"label": label, "pattern": pattern}) for label, pattern in patterns],
    }
    ranking = Workspace(make(files, "workspace/gazetteers")).ranking().sort("list")
    expected = [("city", "Oslo", None), ("code", "007", ["Bond"]), ("film", "Up", None), ("song", "hey you", None)]
    assert ranking.select("list", "entry", "synonyms").rows() == expected


def test_logs_and_orcas(make):
    root = make({"a.csv": "June\nText,Count\nhi,3\n,\nho,\n", "orcas.tsv": "9\toslo\tD12\thttp://a.example/b\n"})
    report = ReadReport()
    assert pl.concat(read_utterances(root / "a.csv", ReadOptions(), report)).rows() == [("hi", 3), ("ho", 1)]
    assert (report.read, report.used) == (4, 2)
    assert rows(root / "orcas.tsv", read_clicks, "clicks") == [("oslo", "a.example", 1)]


def test_settings_for_one_list_round_trip():
    city_settings = {"entry-column": "2", "encoding": "latin1", "no_header": True, "case_sensitive": True}
    chosen = Settings().updated({"entry_column": "title", "lists": {"city": city_settings}})
    assert Settings().updated(json.loads(json.dumps(chosen.as_dict()))) == chosen
    assert chosen.case_sensitive == ("city",)
    assert chosen.read_options("lists", "city").columns == {"entry_column": 2}
    assert chosen.read_options("lists", "film").columns == {"entry_column": "title"}


@pytest.fixture(params=[10, 131_072, 1 << 30], ids=["low", "default", "high"])
def host_field_limit(request):
    """The limit that a host program has set for its own use of the csv module."""
    original = csv.field_size_limit(request.param)
    yield request.param
    csv.field_size_limit(original)


def test_long_cells_are_read_in_any_thread_and_the_hosts_limit_is_left_alone(make, host_field_limit):
    utterance = "la " * 100_000 + "end"
    path = make({"a.csv": ["utterance,occurrences", f'"{utterance}",2']}) / "a.csv"

    def limit_while_reading(_):
        batches = read_utterances(path, ReadOptions())
        assert next(batches).rows() == [(utterance, 2)]
        return csv.field_size_limit()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(limit_while_reading, range(8))) == {host_field_limit}
    assert csv.field_size_limit() == host_field_limit


def test_a_cell_past_the_limit_is_refused_whatever_the_hosts_limit(make, host_field_limit):
    lines = ["text,count", '"' + "a" * (LONGEST_LINE // 2), "b" * (LONGEST_LINE // 2) + '",1']
    with pytest.raises(LexcurateError, match="line 2: has a stray quote"):
        rows(make({"a.csv": lines}) / "a.csv", read_utterances, "logs")


def test_the_api_and_the_command_read_a_long_cell_alike(make, run, host_field_limit):
    root = make({"gazetteers/city.csv": ["name,description", f"Oslo,{'x' * 300_000}", "Rome,short"]})
    assert set(Workspace(root).ranking()["entry"]) == {"Oslo", "Rome"}
    assert csv.field_size_limit() == host_field_limit

    shutil.rmtree(root / ".lexcurate")
    assert run("select", root, "--json").json["files"][0]["read"] == 2


@pytest.mark.parametrize("batch_bytes", [4, 25, 1000])
@given(cells=st.lists(st.sampled_from(["a", "b c", "d,e", 'f"', "g\nh", "i\n\nj"]), min_size=1, max_size=12))
def test_csv_reads_alike_wherever_its_batches_end(tmp_path_factory, batch_bytes, cells):
    path = tmp_path_factory.getbasetemp() / "batches.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("weight", "name"), *enumerate(cells)])
    with mock.patch("lexcurate.sources.lines.BATCH_BYTES", batch_bytes):
        assert rows(path) == [(re.sub("\n+", " ", cell), number) for number, cell in enumerate(cells)]
