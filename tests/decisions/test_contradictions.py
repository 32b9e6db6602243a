"""Tables of decisions whose rows disagree, or go unused."""

import warnings

import pytest
import xlsxwriter
from workspaces import decisions_of, sheet

from lexcurate import Workspace
from lexcurate.decisions.sheet import read_decision_sheet
from lexcurate.sources.read_report import ReadReport

HEADER = "list,entry,decision"


@pytest.fixture
def root(make):
    return make({"gazetteers/film.csv": ["name,synonyms", "Spider-Man,Web-Head", "Amélie,", "Amelie,", "Heat,"]})


def write_workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            worksheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                worksheet.write_row(index, 0, row.split(","))
    return path


@pytest.mark.parametrize(
    ("first", "second", "standing"),
    [
        ("film,Heat,accept", "Film,HEAT,Reject", 4),
        ("film,spider man,accept", "film,Spider-Man,clear", 4),
        ("film,Spider-Man,accept", "film,spider man,reject", 2),
        ("film,Web-Head,accept", "film,web-head,reject", 4),
    ],
)
def test_rows_that_disagree_are_both_named(run, root, first, second, standing):
    (root / "d.csv").write_text(f"{HEADER}\n{first}\nfilm,Amelie,accept\n{second}\n")
    said = " ".join(run("decide", root, "--from", root / "d.csv").err.split())
    assert "line 2 says accept" in said
    assert "line 4 says" in said
    assert f"line {standing} stands" in said


@pytest.mark.slow
def test_a_frame_warns_of_rows_that_disagree_and_of_no_others(root):
    workspace = Workspace(root)
    entries = ["Heat", "heat", "Amélie", "Amelie", "Spider-Man", "Web-Head"]
    with warnings.catch_warnings(action="error", category=UserWarning):
        workspace.decide_many(sheet("film", entries, ["accept", "accept", "accept", "reject", "accept", "reject"]))
    with pytest.warns(UserWarning, match="row 0 says accept, and row 2 says reject"):
        workspace.decide_many(sheet("film", ["Heat"] * 3, ["accept", None, "reject"]))
    assert decisions_of(workspace, "film")["Heat"] == "reject"


def test_a_workbook_names_its_sheets(run, root):
    sheets = {"Ann": [HEADER, "film,Heat,accept"], "Bo": [HEADER, "film,Heat,reject"], "Cy": ["film,Amelie,reject"]}
    said = " ".join(run("decide", root, "--from", write_workbook(root / "d.xlsx", sheets)).err.split())
    assert "line 2 of the sheet 'Ann' says accept, and line 2 of the sheet 'Bo' says reject" in said
    assert "unused sheet, 'Cy'" in said


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (["film,Up,reject", HEADER, "film,Heat,accept"], 1),
        ([f"{HEADER},note", "film,Heat,accept,", "film,Up,,Reject"], 3),
        ([HEADER, "film,Heat,accept", "film;Up;reject"], 3),
        (["Review", f"{HEADER},current,note", "film,Heat,accept,,reject", "film,Up,,reject,", "film,Accept,,,"], None),
    ],
)
def test_a_verdict_that_is_not_read_is_reported(make, ending, rows, line):
    path = make({"d.csv": rows}) / f"d{ending}"
    if ending == ".xlsx":
        write_workbook(path, {"review": rows})
    report = ReadReport()
    assert read_decision_sheet(path, "utf-8", report)["entry"].to_list() == ["Heat"]
    assert [f"at line {line}." in warning for warning in report.warnings] == ([True] if line else [])
