"""Tables of decisions, as people and spreadsheets save them."""

import pytest

from lexcurate import LexcurateError
from lexcurate.decisions.sheet import read_decision_sheet


@pytest.mark.parametrize(
    "content",
    [
        'list,entry,decision\nfilm,"007, ""Bond""",accept\nfilm,Heat,\n\n',
        '\ufeffsep=;\r\nReview, June\r\nDecision;Note;Entry;List\r\naccept;;"007, ""Bond""";film\r\n;;;\r\n',
        'list\tentry\tdecision\nfilm\t007, "Bond"\taccept'.encode("utf-16"),
    ],
)
def test_decision_sheets(make, content):
    table = read_decision_sheet(make({"a.csv": content}) / "a.csv", "utf-8")
    assert table.drop("line").rows() == [("film", '007, "Bond"', "accept")]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "no header row"),
        ("film,Heat,accept\n", "no header row"),
        ('list,entry,decision\nfilm,"Heat,accept\nfilm,Up,reject\n', "Put quotes"),
    ],
)
def test_a_bad_decision_sheet_is_named(make, content, problem):
    with pytest.raises(LexcurateError, match=problem):
        read_decision_sheet(make({"a.csv": content}) / "a.csv", "utf-8")
