"""Every way in has the same limits, and its refusal names the file and the cause."""

import io
import json
import zipfile

import polars as pl
import pytest
from documents import read_file
from format_samples import parquet, workbook
from workspaces import CITIES, stored_records

from lexcurate import LexcurateError, Workspace
from lexcurate.core.layout import locate
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.setting_values import parse_setting
from lexcurate.core.settings_file import load_settings
from lexcurate.decisions.sheet import COLUMNS, read_decision_sheet, read_workbook
from lexcurate.search import results
from lexcurate.search.replies import SearchFailed, check_status
from lexcurate.sources.formats import parquet_files, workbook_limits
from lexcurate.sources.inputs import read_types
from lexcurate.sources.labelled import files as labelled_files
from lexcurate.sources.labelled import read_labelled
from lexcurate.sources.limits import LONGEST_ENTRY, MOST_COLUMNS, MOST_COUNTED_BYTES
from lexcurate.sources.lines import LONGEST_LINE
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.scores import read_scores
from lexcurate.sources.tables.whole_rows import distinct_headers

ROWS = [COLUMNS, ["city", "Rome", "accept"]]
LONG_ENTRY = "é" * (LONGEST_ENTRY + 1)
LONG_LINE = "x" * (LONGEST_LINE + 1)
READERS = {
    "lists": read_file,
    "logs": lambda path: read_file(path, "logs"),
    "clicks": lambda path: read_file(path, "clicks"),
    "kg": lambda path: list(read_types(path, ReadOptions())),
    "scores": lambda path: list(read_scores(path, "utf-8", ReadReport())),
    "labelled": lambda path: read_labelled(path, "utf-8"),
    "decisions": lambda path: read_decision_sheet(path, "utf-8"),
    "export": lambda path: read_workbook(path, COLUMNS),
    "settings": lambda path: load_settings(locate(path.parent)),
    "searches": lambda path: list(results.read_results(path)),
}


@pytest.fixture
def refusal(make):
    """A function that writes a file and reads it in one way. It returns the error, less the file's name."""

    def read(way, name, content):
        path = make({name: content}) / name
        with pytest.raises(LexcurateError) as caught:
            READERS[way](path)
        assert str(caught.value).startswith(str(path))
        return str(caught.value).removeprefix(str(path))

    return read


def edited_workbook(old, new, sheets=None):
    """Return the bytes of a workbook, with some of its XML replaced."""
    packed = io.BytesIO()
    source = zipfile.ZipFile(io.BytesIO(workbook(**sheets or {"one": ROWS})))
    with source, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old.encode(), new.encode()))
    return packed.getvalue()


def with_rows(xml, sheets=None):
    return edited_workbook("</sheetData>", f"{xml}</sheetData>", sheets)


@pytest.mark.parametrize("way", ["lists", "logs", "clicks", "kg", "scores", "decisions", "export"])
def test_a_far_cell_is_refused_in_any_workbook(refusal, way):
    assert "limit of 50,000,000 cells" in refusal(way, "a.xlsx", with_rows('<row><c r="XFD1048576"><v>1</v></c></row>'))


@pytest.mark.parametrize(
    "rows",
    [
        "<row><c s='0' r = 'xfd000000000001048576'><v>1</v></c></row>",
        '<row><c r="ZZZZZZ9"><v>1</v></c></row>',
        '<row r="1048576">' + "<c/>" * 99 + "<c><v>1</v></c></row>",
        "<row/>" * 9000 + "<row>" + "<c/>" * 9000 + "<c><v>1</v></c></row>",
    ],
    ids=["spelled oddly", "past the last column", "by its row", "counted off"],
)
def test_a_far_cell_is_found_however_it_is_written(refusal, monkeypatch, rows):
    monkeypatch.setattr(workbook_limits, "_CHUNK_BYTES", 100)
    monkeypatch.delattr("fastexcel.read_excel")  # A miss would otherwise take minutes.
    assert "50,000,000 cells" in refusal("lists", "a.xlsx", with_rows(rows))


def test_the_sheets_share_the_limit_on_cells(refusal):
    content = with_rows('<row><c r="AD1000000"><v>1</v></c></row>', {"one": ROWS, "two": ROWS})
    assert "50,000,000 cells" in refusal("decisions", "a.xlsx", content)


def test_a_far_cell_with_only_a_style_costs_nothing(make):
    path = make({"a.xlsx": with_rows('<row r="1048576"><c r="XFD1048576" s="0"/></row>')}) / "a.xlsx"
    assert read_decision_sheet(path, "utf-8").rows() == [(2, "city", "Rome", "accept")]


def test_a_shared_text_counts_for_each_cell_that_has_it(refusal, make, monkeypatch):
    monkeypatch.setattr(workbook_limits, "MOST_SHARED_BYTES", 10_000)
    once = workbook(one=[["name"], ["x" * 1000], *[["y"]] * 20])
    assert len(read_file(make({"a.xlsx": once}) / "a.xlsx")[0]) == 21
    assert "repeats its texts" in refusal("lists", "a.xlsx", workbook(one=[["x" * 1000]] * 20))


@pytest.mark.slow
@pytest.mark.parametrize("way", ["lists", "decisions", "export"])
def test_a_workbook_that_unpacks_hugely_is_refused(refusal, way):
    assert "250 times" in refusal(way, "a.xlsx", with_rows(" " * (17 << 20)))


@pytest.mark.parametrize(("text", "rows"), [("x", 200_000), ("x" * 10_000, 1000)], ids=["many rows", "a long text"])
def test_parquet_that_unpacks_hugely_is_refused(refusal, monkeypatch, text, rows):
    monkeypatch.setattr(parquet_files, "HARMLESS_PARQUET", 1 << 20)
    packed = io.BytesIO()
    pl.select(text=pl.repeat(text, rows, dtype=pl.Categorical)).write_parquet(packed)
    assert "250 times" in refusal("logs", "a.parquet", packed.getvalue())


def test_a_workbook_that_claims_countless_texts_is_refused(refusal, monkeypatch):
    monkeypatch.delattr("fastexcel.read_excel")  # A miss would otherwise end the process.
    content = edited_workbook('uniqueCount="6"', 'uniqueCount="99999999999999"')
    assert "claims more texts" in refusal("decisions", "a.xlsx", content)


def test_a_workbook_that_has_lost_some_bytes_is_said_to_be_damaged(refusal):
    content = workbook(one=ROWS)
    assert "not a readable workbook" in refusal("lists", "a.xlsx", content[:500] + content[503:])


@pytest.mark.parametrize(
    ("way", "name", "content", "message"),
    [
        ("lists", "a.json", json.dumps([{"name": "a", "synonyms": ["b", LONG_ENTRY]}]), "a synonym is longer than"),
        ("scores", "a.tsv", f"city\ta\t1\ncity\t{LONG_ENTRY}\t1", "line 2: an entry is longer than"),
        ("logs", "a.json", json.dumps(["a", LONG_LINE]), "1,000,000 bytes"),
        ("logs", "a.json", json.dumps({"trainingPhrases": [{"parts": [{"text": LONG_LINE}]}]}), "1,000,000 bytes"),
        ("logs", "a.parquet", parquet({"text": ["a", LONG_LINE]}), "line 2: has a text that is longer"),
        ("clicks", "a.parquet", parquet({"query": ["a"], "url": [LONG_LINE]}), "1,000,000 bytes"),
        ("kg", "a.parquet", parquet({"subject": ["a"], "relation": ["type"], "object": [LONG_LINE]}), "1,000,000"),
        ("decisions", "a.csv", f"list,entry,decision\n{LONG_LINE}", "line 2: is longer than the limit"),
        ("lists", "a.csv", "name" + ",x" * MOST_COLUMNS + "\nRome", "16,384 columns"),
        ("logs", "a.csv", "query,count\nb,1\na,9000000000000000000", "line 3: has counts that stand for more"),
        ("logs", "a.csv", "query,count\n" + f"a,{MOST_COUNTED_BYTES // 4}\n" * 9, "line 6: has counts that stand"),
        ("logs", "a.csv", "query,count\nb,1\na," + "9" * 30, "is too large"),
        ("clicks", "a.tsv", "a\ta.example\t9000000000000000000", "line 1: has counts that stand for more"),
        ("lists", "a.csv", "name,weight\nRome,1\nOslo,1e39", "line 3: the weight '1e39' is above the limit"),
        ("settings", "lexcurate.toml", "bins = " + "[" * 2000 + "]" * 2000, "nested too deeply"),
        ("settings", "lexcurate.toml", "bins = " + "[" * 200 + "]" * 200, "nested too deeply"),
        ("settings", "lexcurate.toml", "[size" + ".a" * 100_000 + "]", "nested too deeply"),
        ("settings", "lexcurate.toml", "size" + ' . "a.b"' * 100_000 + " = 1", "nested too deeply"),
        ("settings", "lexcurate.toml", "size = " + "9" * 5000, "number that is too large"),
        ("settings", "lexcurate.toml", "version = 0x" + "f" * 5000, "number that is too large"),
    ],
    ids=range(20),
)
def test_input_past_a_limit_is_refused(refusal, way, name, content, message):
    assert message in refusal(way, name, content)


def test_a_labelled_sentence_or_word_without_end_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(labelled_files, "MOST_WORDS", 10)
    assert "sentence 2 has more than the limit of 10" in refusal("labelled", "a.conll", "a O\n\n" + "a O\n" * 11)
    assert "sentence 1 has a word that is longer" in refusal("labelled", "a.txt", f"to [{LONG_ENTRY}](city)")


def test_an_endless_line_of_the_stored_searches_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(results, "_LONGEST_LINE", 100)
    assert "line 2: is longer than the limit" in refusal("searches", "searches.jsonl", "\n" + "x" * 101)


def test_a_setting_that_cannot_even_be_printed_is_refused():
    with pytest.raises(LexcurateError, match="size must be"):
        parse_setting("size", 10**5000)


def test_many_columns_of_one_name_are_numbered():
    headers = distinct_headers(["a", "a (3)", *["a"] * 5000], ())
    assert list(headers.values())[:4] == ["a", "a (3)", "a (2)", "a (4)"] and len(set(headers.values())) == 5002


def test_a_message_does_not_quote_a_huge_value_whole(refusal):
    message = refusal("scores", "a.tsv", "city\ta\t1\n" * 30 + "city\tb\t" + "x" * 100_000)
    assert len(message) < 3000 and "line 31: the score 'xx" in message and "not clearly a number" in message


def test_an_overlong_entry_cannot_be_decided(run, media):
    assert "limit of 10,000 characters" in run("decide", media, "city", LONG_ENTRY, "clear").refusal


@pytest.mark.parametrize("action", ["add", "respell", "synonym", "note"])
def test_an_edit_cannot_bring_in_an_overlong_text(media, action):
    arguments = [LONG_ENTRY, action] if action == "add" else [CITIES[0], action, LONG_ENTRY]
    with pytest.raises(LexcurateError, match="limit of 10,000 characters"):
        Workspace(media).edit("city", *arguments)
    assert not stored_records(media)


def test_a_time_to_wait_may_end_in_a_control_character():
    with pytest.raises(SearchFailed) as failure:
        check_status("https://a.example", 429, {"retry-after": "7\x1d"})
    assert failure.value.retry_after == 7


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_numbers_just_within_the_limits_are_ranked_exactly(make):
    count = MOST_COUNTED_BYTES // 20
    files = {
        "gazetteers/city.csv": "name,weight\nParis,1e38\nRome,1e38\nOslo,0\nBern,1e-300",
        "logs/a.csv": f"query,count\nparis or paris,{count}\nto rome,1",
        "logs/b.csv": f"query,count\nparis or paris,{count}",
        "clicks/a.tsv": "query\turl\tclicks\n" + f"paris\ta.example\t{count}\n" * 3,
        "scores.csv": "list,entry,score\ncity,Paris,inf\ncity,Rome,-1e308\ncity,Oslo,nan\ncity,Bern,1e308",
    }
    root = make(files)
    ranking = Workspace(root, scores=root / "scores.csv").ranking("city")
    assert dict(ranking.select("entry", "count").rows()) == {"Paris": 4 * count, "Rome": 1, "Oslo": 0, "Bern": 0}
    assert ranking["fit"].is_between(0, 1).all()
