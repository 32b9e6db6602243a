"""Files that could be misread: each gives its right rows, or a refusal that names the setting that settles it."""

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.core.errors import UnclearInput
from lexcurate.core.settings import Settings
from lexcurate.sources import lines
from lexcurate.sources.inputs import read_clicks, read_entries, read_utterances
from lexcurate.sources.read_report import ReadReport

READERS = {"lists": read_entries, "logs": read_utterances, "clicks": read_clicks}
TOWNS = [("Oslo",), ("Rome",)]
WEIGHED = [("Oslo", 120), ("Rome", 30)]
COUNTED = [("to oslo", 120), ("to rome", 30)]
POSTAL = "XV\t0101\tOslo\tN\t1\t\t\t\t\t49.5\t5.9\t4\nXV\t0102\tRome\tN\t1\t\t\t\t\t49.6\t-5.8\t\n"
BANNER = "# " + "-" * 40 + "\n# Site search\n# 20260101-20260131\n# " + "-" * 40 + "\n"


@pytest.fixture(params=[9, 1000], ids=["small batches", "one batch"])
def read(request, make, monkeypatch):
    """A function that reads a file as one kind of input, and returns its rows and its warnings."""

    def rows_and_warnings(kind, name, content, **flags):
        report = ReadReport()
        options = Settings().updated(flags).read_options(kind, file_name=name)
        batches = READERS[kind](make({name: content}) / name, options, report)
        return [row for batch in batches for row in batch.rows()], " ".join(report.all_warnings())

    monkeypatch.setattr(lines, "BATCH_BYTES", request.param)
    return rows_and_warnings


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "# Towns\n#\n\nOslo\nRome\n", TOWNS),
        ("a.txt", "#####\n## Towns\nOslo\n#1 Crush\n#tag", [("Oslo",), ("#1 Crush",), ("#tag",)]),
        ("a.txt", "# 1 Crush\n#\nOslo\n# x", [("# 1 Crush",), ("#",), ("Oslo",), ("# x",)]),
        ("a.csv", "# Saved in May, by hand\n" * 50 + "name,weight\nOslo,120\nRome,30", WEIGHED),
        ("a.tsv", "# Towns\n# name\tweight\nOslo\t120\nRome\t30", WEIGHED),
        ("cities.csv", "City\nOslo\nRome", TOWNS),
        ("town.csv", "Towns\nOslo\nRome", TOWNS),
        ("us-cities 2026.tsv", "City Name\nOslo\nRome", TOWNS),
        ("a.csv", "placeName\nOslo\nRome", TOWNS),
        ("cities.csv", "Cities\n\nname,weight\nOslo,120\nRome,30", WEIGHED),
        ("a.csv", "name|weight\nOslo|120\nRome|30", WEIGHED),
        ("a.csv", "sep=~\nname~weight\nOslo~120\nRome~30", WEIGHED),
        ("city.csv", "sep=,\nCity\nOslo\nRome", TOWNS),
        ("a.txt", "// Towns\n;; of May\n#Source: a map\nOslo\nRome", TOWNS),
        ("a.txt", "| name | weight |\n|---|--:|\n| Oslo | 120 |\n| Rome | 30 |", WEIGHED),
        ("a.csv", " name | weight\n------+-------\n Oslo | 120\n Rome | 30\n(2 rows)\n", WEIGHED),
        ("a.txt", "Up (2009)\nHeat (1995)", [("Up (2009)",), ("Heat (1995)",)]),
        ("a.txt", "# of rooms\nis it 1,000", [("# of rooms",), ("is it 1,000",)]),
        ("a.psv", "name|weight\nOslo|120\nRome|30", WEIGHED),
        ("a.txt", "name|weight\nOslo|120\nRome|30", WEIGHED),
        ("a.csv", "name,synonyms\nRome,Roma|Rom", [("Rome", "Roma\nRom")]),
        ("a.txt", "Name, The\nWho, The", [("Name, The",), ("Who, The",)]),
        ("a.txt", "Room 3\nRoom 2\nRoom 1", [("Room 3",), ("Room 2",), ("Room 1",)]),
    ],
)
def test_a_list_that_declares_its_reading_needs_no_warning(read, name, content, expected):
    assert read("lists", name, content) == (expected, "")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", '"Heroes"\n"Hi, Mom"\nUp, Up\n', ['"Heroes"', '"Hi, Mom"', "Up, Up"]),
        ("a.txt", '"Oslo, N."\nRome\n', ["Oslo, N.", "Rome"]),
        ("a.tsv", 'name\tweight\n"Oslo, N."\t1\n"12"" Single"\t3\n', ["Oslo, N.", '12" Single']),
        ("a.tsv", 'name\tweight\nOslo, N.\t1\n"12"" Single"\t3\n', ["Oslo, N.", '12" Single']),
        ("a.tsv", 'name\tweight\n"Heroes"\t1\nUp\t3\n', ['"Heroes"', "Up"]),
        ("a.tsv", '"Oslo"\t1\n"Rome"\t3\n', ["Oslo", "Rome"]),
    ],
)
def test_only_the_quotes_that_a_program_added_are_removed(make, name, content, expected):
    options = Settings().read_options("lists")
    assert pl.concat(read_entries(make({name: content}) / name, options))["entry"].to_list() == expected


@pytest.mark.parametrize(
    ("name", "content", "expected", "warning"),
    [
        ("city.csv", "city,value\nOslo,12\nRome,3", TOWNS, "unused column: 'value' (entry: city)"),
        ("city.csv", "city,cityLabel\nhttp://a.example/Q1,Oslo\nhttp://a.example/Q2,Rome", TOWNS, "column: 'city'"),
        ("a.csv", "item,itemLabel\nhttp://a.example/Q1,Oslo\nhttp://a.example/Q2,Rome", TOWNS, "column: 'item'"),
        ("a.csv", "sku,Place Name,area\nc1,Oslo,north\nc2,Rome,south", TOWNS, "columns: 'sku', 'area'"),
        ("a.csv", "name,label\nOslo,city\nRome,city", TOWNS, "column: 'label'"),
        ("a.txt", "# Towns\nOslo\n# South\nRome\n", TOWNS, "line 3 and any others like it are skipped"),
        ("a.txt", "Oslo\nRome\nBern\t3", [*TOWNS, ("Bern\t3",)], "a tab inside line 3"),
        ("a.txt", "Apollo 13\nDistrict 9\nRocky 2", [("Apollo 13",), ("District 9",), ("Rocky 2",)], "as counted"),
        ("cities.txt", "City\nOslo", [("City",), ("Oslo",)], "If it is a header"),
        ("a.csv", "Oslo\nlabel\nRome", [("Oslo",), ("label",), ("Rome",)], "'Oslo' is read as an entry"),
        ("XV.txt", POSTAL, TOWNS, "'postal code'"),
        ("a.txt", "Oslo\t120\nRome\t30", WEIGHED, "second column is read as the weight"),
        ("a.csv", "Oslo,120\nRome,30", WEIGHED, "--weight-column none"),
        ("a.csv", "Oslo\nRome", TOWNS, "'Oslo' is read as an entry"),
        ("a.csv", "name,weight\nOslo,120\n,1\n,2\n,3\n,\n,\n", WEIGHED[:1], "3 of its 4 rows skipped"),
    ],
)
def test_what_goes_unused_or_is_taken_for_granted_is_said(read, name, content, expected, warning):
    rows, warnings = read("lists", name, content)
    assert rows == expected
    assert warning in warnings


@pytest.mark.parametrize("placeholder", ["NULL", "\\N", "#N/A"])
def test_a_placeholder_is_no_weight_synonym_or_id(make, placeholder):
    rows = ["name,weight,synonyms,id", ",".join([placeholder] * 4), "Rome,3,Roma,Q2"]
    batches = read_entries(make({"a.csv": rows}) / "a.csv", Settings().read_options("lists"), whole_rows=True)
    table = pl.concat(batches).select("entry", "weight", "synonyms", "ids")
    assert table.rows() == [(placeholder, None, None, None), ("Rome", 3, "Roma", "Q2")]


def test_a_placeholder_that_could_be_a_name_is_kept_and_pointed_out(read):
    rows, warnings = read("lists", "a.csv", "name,weight,synonyms\nNamibia,NA,NA\nRome,3,Roma")
    assert (rows, warnings) == ([("Namibia", None, "NA"), ("Rome", 3, "Roma")], "")
    assert "has NA as the synonyms of several rows" in read("lists", "b.csv", "name,synonyms\n" + "O,NA\n" * 9)[1]


def test_ignored_columns_and_empty_rows_are_not_warned_of(read):
    files = {"lists": {"*.csv": {"ignore": ["area"]}}}
    assert read("lists", "a.csv", "name,area\nOslo,n\nRome,s\n" + ",\n" * 9, files=files) == (TOWNS, "")


@pytest.mark.parametrize(
    ("kind", "name", "content", "message", "flags", "expected"),
    [
        (
            "lists",
            "song.csv",
            "name,song\nAbba,Oslo\nQueen,Rome",
            "'name' .'Abba', 'Queen'. or 'song'",
            {"entry_column": "song"},
            TOWNS,
        ),
        ("lists", "a.csv", "name,title\nAbba,Oslo\nQueen,Rome", "--entry-column", {"entry_column": "title"}, TOWNS),
        ("lists", "city.csv", "city,label\nQ1,Oslo\nQ2,Rome", "or 'label'", {"entry_column": "label"}, TOWNS),
        ("lists", "a.csv", "place,owner_name\nOslo,Ann\nRome,Bo", "no obvious entry", {"entry_column": "place"}, TOWNS),
        ("lists", "a.csv", "value,label\nNO,Oslo\nIT,Rome", "or 'label'", {"entry_column": "label"}, TOWNS),
        ("lists", "town.csv", "town,ort\n101,Oslo\n102,Rome", "or 'ort'", {"entry_column": "ort"}, TOWNS),
        ("lists", "a.tsv", 'label\n"Oslo"@en\n"Rome"@en', "RDF's quotes", {"read_lists_as": "sparql-tsv"}, TOWNS),
        (
            "lists",
            "a.txt",
            "Oslo|NO|1\nRome|IT|2\nBern",
            "as csv",
            {"read_lists_as": "csv", "no_header": "lists", "entry_column": 1},
            [*TOWNS, ("Bern",)],
        ),
        ("logs", "a.txt", "120,to oslo\n30,to rome", "as counted", {"read_logs_as": "counted"}, COUNTED),
        ("logs", "a.txt", "to oslo (120)\nto rome (30)", "as counted", {"read_logs_as": "counted"}, COUNTED),
        ("logs", "a.txt", "Suche,Zahl\nto oslo,120\nto rome,30", "as counted", {"read_logs_as": "counted"}, COUNTED),
        (
            "logs",
            "a.txt",
            "10:00 {'text': 'hi'}",
            "objects on most",
            {"read_logs_as": "lines"},
            [("10:00 {'text': 'hi'}", 1)],
        ),
        (
            "clicks",
            "a.tsv",
            "hi\ta.example\t20260501",
            "--clicks-column none",
            {"clicks_column": "none"},
            [("hi", "a.example", 1)],
        ),
        (
            "clicks",
            "a.csv",
            "Wort,Ziel,Zahl\nhi,a.example,3",
            "no header",
            {"query_column": "Wort", "url_column": "Ziel", "clicks_column": "Zahl"},
            [("hi", "a.example", 3)],
        ),
        ("lists", "XV.txt", "XV\tOslo\nXV\tRome", "no header", {"entry_column": 2, "no_header": "lists"}, TOWNS),
        ("lists", "a.tsv", "title\tOslo\ntitle\tRome", "no header", {"entry_column": 2, "no_header": "lists"}, TOWNS),
        ("lists", "a.txt", "Oslo\t0150\nRome\t0018", "no header", {"no_header": "lists"}, TOWNS),
        ("lists", "a.csv", "Place Name\nOslo\nRome", "could be either", {"entry_column": "Place Name"}, TOWNS),
        ("lists", "a.txt", "Oslo,120\nRome,30", "'Oslo' with the count 120", {"read_lists_as": "counted"}, WEIGHED),
        (
            "lists",
            "a.txt",
            "Oslo|N\nRome|I",
            "a row of cells",
            {"read_lists_as": "lines"},
            [("Oslo|N",), ("Rome|I",)],
        ),
        ("lists", "a.txt", '[\n"Oslo"]', "as JSON", {"read_lists_as": "lines"}, [("[",), ('"Oslo"]',)]),
        (
            "logs",
            "a.txt",
            "to oslo 120\nto rome 30\nhi 2",
            "--read-logs-as counted",
            {"read_logs_as": "counted"},
            [*COUNTED, ("hi", 2)],
        ),
        (
            "logs",
            "a.txt",
            "hi\t1767225600\nho\t1767225601",
            "--text-column",
            {"no_header": "logs"},
            [("hi", 1), ("ho", 1)],
        ),
        ("logs", "a.txt", "good\t1\nbad\t0", "--text-column", {"no_header": "logs"}, [("good", 1), ("bad", 1)]),
        ("logs", "a.csv", "message,query\nhello,hi", "'message' .* or 'query'", {"text_column": "query"}, [("hi", 1)]),
        (
            "clicks",
            "a.csv",
            "https://a.example/x,hi you,3",
            "no URLs in column 2",
            {"url_column": 1, "query_column": 2},
            [("hi you", "a.example", 3)],
        ),
        (
            "clicks",
            "a.tsv",
            "https://a.example/x\thi",
            "no URLs in column 2",
            {"url_column": 1, "query_column": 2},
            [("hi", "a.example", 1)],
        ),
        (
            "clicks",
            "a.tsv",
            "hi\ta.example\t1767225600",
            "--clicks-column none",
            {"clicks_column": "none"},
            [("hi", "a.example", 1)],
        ),
    ],
)
def test_two_readings_are_refused_until_a_setting_chooses(read, kind, name, content, message, flags, expected):
    with pytest.raises(UnclearInput, match=message):
        read(kind, name, content)
    assert read(kind, name, content, **flags)[0] == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "to oslo\t120\nto rome\t30"),
        ("a.txt", "    120 to oslo\n     30 to rome"),
        ("a.log", '{"user": "u1", "text": "to \\u006fslo", "count": 120}\n{"text": "to rome", "count": 30}'),
        ("a.csv", "utt,text,n\nu-01,to oslo,120\nu-02,to rome,30"),
        ("a.csv", "time,user_utterance,count\n2026-01-03 10:00,to oslo,120\n2026-01-03 10:01,to rome,30"),
        ("a.csv", f"{BANNER}Site search\n\nSearch term,Event count\nto oslo,120\n,\nto rome,30\n"),
        ("a.csv", "Search term,Event count\n(not set),9\nto oslo,120\nto rome,30\n(other),1\nTotal,160"),
        ("Queries.csv", "Top queries,Clicks,Impressions,CTR,Position\nto oslo,3,120,2.5%,1.2\nto rome,0,30,0%,8"),
        ("a.csv", f"{BANNER}Search term,Total users,Event count\n,9,150,Grand total\nto oslo,5,120\nto rome,4,30\n"),
        ("a.csv", f"{BANNER}\nSearch Term,Total Unique Searches\nto oslo,120\nto rome,30\n,150\n\nDay,Total\n1/1,7\n"),
    ],
)
def test_a_log_keeps_its_counts(read, name, content):
    assert read("logs", name, content)[0] == COUNTED


def test_a_log_with_braces_or_labels_is_still_plain_lines(read):
    texts = ["-5 in oslo", "what is {a|b}", "hi"]
    assert read("logs", "test.txt", [*texts, *"abcdefghijkl"])[0][:3] == [(text, 1) for text in texts]
    assert "with labels" in read("logs", "a.txt", "fly to [Oslo](city)")[1]


@pytest.mark.parametrize("odd", ["a|{}", "&lt;b&gt;{}", "x{0},{0}", "{0} Nights {0}", '{{"a": {}', "["])
def test_the_odd_entries_at_the_top_of_a_long_list_decide_nothing(make, odd):
    entries = [*(odd.format(number) for number in range(30, 0, -1)), *["Oslo", "Rome"] * 100]
    report = ReadReport()
    batches = read_entries(make({"a.txt": entries}) / "a.txt", Settings().read_options("lists"), report)
    assert (pl.concat(batches)["entry"].to_list(), report.all_warnings()) == (entries, [])


def test_a_stored_separator_that_no_longer_fits_is_named(read):
    with pytest.raises(UnclearInput, match="its separator is set to ','"):
        read("lists", "a.csv", "name;weight\nOslo;1", separator=",")


def test_a_second_table_in_an_analytics_export_is_pointed_out(read):
    _, warnings = read("logs", "a.csv", f"{BANNER}Search term,Event count\nhi,1\n\n# Next\nDay,Users\n1,2\n")
    assert "another table from line 9" in warnings


@pytest.mark.parametrize(
    ("content", "unused"),
    [
        ("user_id,query,url\n4412,hi,https://a.example/x", "user_id"),
        ("query,url,timestamp\nhi,https://a.example/x,1767225600", "timestamp"),
        ("date,query,url\n2026-01-03,hi,https://a.example/x", "date"),
    ],
)
def test_a_spare_column_is_not_a_count_of_clicks(read, content, unused):
    rows, warnings = read("clicks", "a.csv", content)
    assert rows == [("hi", "a.example", 1)]
    assert f"unused column: {unused!r}" in warnings


def test_clicks_on_paths_are_said_to_be_skipped(read):
    rows, warnings = read("clicks", "a.csv", "query,page,clicks\nhi,/a,3\nho,/b,2\n")
    assert rows == []
    assert "every row skipped" in warnings and "paths where URLs should be" in warnings


@pytest.mark.parametrize(
    ("cell", "synonyms"),
    [
        ("['Roma', \"L'Urbe, IT\"]", "Roma\nL'Urbe, IT"),
        ('["Roma","R\\u00f6m"]', "Roma\nRöm"),
        ("['Roma' 'R\\xf6m']", "Roma\nRöm"),
        ("('Roma, IT',)", "Roma, IT"),
        ('c("Roma", "Rom")', "Roma\nRom"),
        ('{Roma,"Rom, IT"}', "Roma\nRom, IT"),
        ("[Roma, Rom]", "Roma\nRom"),
        ("[]", None),
        ("[unknown]", "[unknown]"),
        ("(Old) Roma|Rom", "(Old) Roma\nRom"),
    ],
)
def test_synonyms_that_were_saved_as_an_array(read, cell, synonyms):
    content = 'name,synonyms\nRome,"{}"\n'.format(cell.replace('"', '""'))
    assert read("lists", "a.csv", content)[0] == [("Rome", synonyms)]


def test_rows_of_any_length_are_read_once_the_column_is_named(read):
    rows, warnings = read("lists", "a.csv", "Oslo,Christiania\nRome,Roma,Rom", no_header="lists", entry_column=1)
    assert rows == TOWNS
    assert "'column 2', 'column 3'" in warnings


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Oslo\n" * 30 + "<<<<<<< HEAD\nRome\n=======\n", "line 31: has the conflict markers"),
        ("a.csv", "name\n<<<<<<< ours\nRome\n", "line 2: has the conflict markers"),
        *((name, "version https://git-lfs.github.com/spec/v1\n", "Git LFS") for name in ("a.txt.gz", "a.parquet")),
        ("a.csv", "\n<!DOCTYPE html>\n<html>", "is a web page"),
        ("a.txt", "{\\rtf1\\ansi Oslo}", "rich text"),
        ("a.csv", b"PK\x03\x04....", "rename it to .xlsx"),
        ("a.zip", b"PK\x03\x04....", "Unpack it"),
        ("a.csv", "name\n\"['Rome', 'Roma']\"\n", "an array or an object for each entry"),
    ],
)
def test_what_is_not_a_list_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(LexcurateError, match=message):
        list(read_entries(tmp_path / name, Settings().read_options("lists")))


def test_a_tsv_cell_that_spans_lines_is_not_read_as_two_rows(make):
    content = 'name\tnote\tweight\nOslo\t"one\ntwo"\t120\n'
    root = make({"a.tsv": content, "a.csv": content})
    with pytest.raises(UnclearInput, match="line 2: has a quote"):
        list(read_entries(root / "a.tsv", Settings().read_options("lists")))
    assert next(read_entries(root / "a.csv", Settings().read_options("lists"))).rows() == WEIGHED[:1]


def test_a_nested_column_of_parquet_is_not_an_entry(tmp_path):
    pl.DataFrame({"name": [{"en": "Rome"}]}).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(LexcurateError, match=r"an (array|object) or an (object|array)"):
        list(read_entries(tmp_path / "a.parquet", Settings().read_options("lists")))


@pytest.mark.parametrize(
    ("flags", "entries", "unused"),
    [({}, ["Oslo"], "'About', 'Old'"), ({"sheet": "old"}, ["Rome"], "'About', 'Data'")],
)
def test_a_cover_sheet_is_passed_over(tmp_path, flags, entries, unused):
    with xlsxwriter.Workbook(tmp_path / "city.xlsx") as book:
        sheets = {"About": ["Title", "Made in May"], "Data": ["Name", "Oslo"], "Empty": [], "Old": ["name", "Rome"]}
        for name, cells in sheets.items():
            book.add_worksheet(name).write_column(0, 0, cells)
    report = ReadReport()
    batches = read_entries(tmp_path / "city.xlsx", Settings().updated(flags).read_options("lists"), report)
    assert pl.concat(batches)["entry"].to_list() == entries
    assert report.all_warnings()[0].startswith(f"has unused sheets: {unused}.")


PIECES = ["name", "query", "url", "a", "12", "# ", "```", '"', "'", "[", "]", "{", "}", "\\", " ", *",;|\t\n\n"]


@given(
    text=st.lists(st.sampled_from([*PIECES, BANNER]), max_size=25).map("".join),
    ending=st.sampled_from(["txt", "csv", "tsv"]),
    kind=st.sampled_from(list(READERS)),
    read_as=st.sampled_from([None, None, "counted", "verbatim"]),
)
def test_any_text_gives_rows_or_a_refusal(tmp_path_factory, text, ending, kind, read_as):
    path = tmp_path_factory.getbasetemp() / f"any.{ending}"
    path.write_text(text)
    report = ReadReport()
    options = Settings(read_lists_as=read_as, read_logs_as=read_as).read_options(kind)
    try:
        texts = [cell for batch in READERS[kind](path, options, report) for cell in batch.to_series()]
    except LexcurateError as error:
        assert path.name in str(error)
    else:
        assert all(texts) and len(texts) == report.used <= report.read
