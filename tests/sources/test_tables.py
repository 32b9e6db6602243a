"""Clicks and graph triples, as people and spreadsheets save them."""

import pytest

from lexcurate import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources import lines
from lexcurate.sources.inputs import read_clicks, read_types
from lexcurate.sources.tables import roles


@pytest.fixture(params=[7, 1000], ids=["small batches", "one batch"])
def read(request, make, monkeypatch):
    def rows(reader, content):
        path = make({"a.tsv": content}) / "a.tsv"
        return [row for batch in reader(path, ReadOptions()) for row in batch.iter_rows()]

    monkeypatch.setattr(lines, "BATCH_BYTES", request.param)
    return rows


@pytest.mark.parametrize(
    "content",
    [
        "oslo\thttps://user@WWW.Visit.example:443/a?b#c\t1200",
        "\n\nQuery\tURL\tCount\r\n oslo \t visit.example \t1,200\t\r\n\t\t\r\nquery\turl\tcount\r\n",
        "Clicks\tDay\tClicked URL\tSearch term\n1200.0\tMonday\tvisit.example/a\toslo\n",
        '"query"\t"url"\t"n"\n"oslo"\t"visit.example"\t"1.2E+03"\n',
        "\tno-query.example\t3\noslo\tvisit.example\t1\u00a0200\nno click\t\t\n",
    ],
)
def test_clicks(read, content):
    assert read(read_clicks, content) == [("oslo", "visit.example", 1200)]


def test_a_click_with_no_count_is_one_and_a_stray_quote_is_text(read):
    clicks = read(read_clicks, ['"heroes\ta.example', '12" single\tb.example\t', '"a ""b"""\tc.example'])
    assert clicks == [('"heroes', "a.example", 1), ('12" single', "b.example", 1), ('a "b"', "c.example", 1)]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("oslo,a.example,3", "expected query, url"),
        ("oslo\t3", "'3' is not a URL"),
        *((f"oslo\ta.example\t{count}", "the count") for count in ["-1", "1.000", "1,5", "NaN", "1.5e0", "9" * 30]),
    ],
)
def test_a_bad_click_is_named(read, line, problem):
    with pytest.raises(LexcurateError, match=f"line 3: {problem}"):
        read(read_clicks, ["rome\ta.example", "", line])


@pytest.mark.parametrize(
    "content",
    [
        "Oslo\ttype\tcity\nOslo\tcapital of\tNorway\nOslo\tblood type\tO\n",
        "subject\tpredicate\tobject\nOslo\trdf:type\tcity\t.\n",
        "object\trelation\tsubject\ncity\tinstance of\tOslo\n",
        '"Oslo"\t"is_a"\t"city"\n',
        "\ttype\tcity\nOslo\twdt:P31\tcity\nRome\ttype\t\n",
    ],
)
def test_types(read, content):
    assert read(read_types, content) == [("Oslo", "city")]


def test_a_short_triple_is_named(read):
    with pytest.raises(LexcurateError, match="line 1: expected subject, relation, object"):
        read(read_types, "Oslo\tcity\n")


@pytest.mark.parametrize("kind", [roles.LIST, roles.LOG, roles.CLICKS, roles.GRAPH], ids=lambda kind: kind.name)
def test_no_header_name_belongs_to_two_roles(kind):
    names = [name for role in kind.roles for name in " ".join(role.header_names).split()]
    assert [name for name in names if names.count(name) > 1] == []
