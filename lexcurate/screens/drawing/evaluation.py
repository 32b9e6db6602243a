"""The result of a slot-tagger evaluation."""

from functools import partial
from typing import Any

from lexcurate.core.display import counted
from lexcurate.screens.drawing.blocks import Block, Column, marked, section, side_by_side, stacked, table
from lexcurate.screens.drawing.chart import Chart, Series
from lexcurate.screens.drawing.spans import Line, clipped_line, width_of, wrapped

Result = dict[str, Any]

_MEANINGS = {
    "NoG": "no lexicon",
    "AllG": "the whole lists",
    "RandG": "random entries",
    "RRQRG": "the paper's selection",
    "RankAllG": "the whole lists, in bins",
    "Curated": "this selection",
    "Curated in bins": "this selection, in bins",
    "Frequency": "the commonest entries",
}
_NARROWEST_COLUMN = 72
_FULL_TABLE_FROM = 136
_FIRST_TO_GO = ("Frequency", "RandG", "RRQRG", "RankAllG")


def page(result: Result, height: int) -> Block:
    tests = [_test(test, result["tolerance"], height) for test in result["tests"]]
    return stacked(partial(_warnings, result), *tests, partial(_key, result))


def headline(test: Result) -> str:
    named = _by_name(test)
    curated, whole = named["Curated"], named["AllG"]
    standing = {1: "better than", 0: "not clearly different from", -1: "worse than"}[_standing(curated)]
    return (
        f"This selection scores {curated['f1']:.1f} F1 with {_entries(curated['entries'])}: "
        f"{standing} the whole lists, which score {whole['f1']:.1f} with {whole['entries']:,}."
    )


def _test(test: Result, tolerance: float, height: int) -> Block:
    chart = section("F1 against size", partial(_sweep, test, tolerance, height=min(max(height * 2 // 5, 12), 20)))
    slots = section("F1 for each slot", partial(_slots, test))
    title = f"{test['name']}, {counted(test['sentences'], 'sentence')}"
    summary = section(title, partial(_summary, test))
    return stacked(summary, partial(_conditions, test), side_by_side(chart, slots, least=_NARROWEST_COLUMN))


def _summary(test: Result, width: int) -> list[Line]:
    curated = _by_name(test)["Curated"]
    mark, role = {1: ("✓", "good"), 0: ("≈", "accent"), -1: ("!", "doubt")}[_standing(curated)]
    details = [] if curated["gain_kept"] is None else [f"It keeps {curated['gain_kept']:.0%} of their gain."]
    if (reduction := test["error_reduction"]) is not None:
        paper = test["rrqr_error_reduction"]
        beside = "" if paper is None else f"; the paper's RRQR makes {_fewer(paper)}"
        details.append(f"It makes {_fewer(reduction)} errors than random entries{beside}.")
    lines = wrapped(headline(test), "strong", width - 2)
    lines += wrapped(" ".join(details), "plain", width - 2) if details else []
    return [[("  " if n else f"{mark} ", role), *line] for n, line in enumerate(lines)]


def _conditions(test: Result, width: int) -> list[Line]:
    rows = [_cells(condition, explained=width >= _FULL_TABLE_FROM) for condition in test["conditions"]]
    left_out = () if width >= _FULL_TABLE_FROM else ("precision", "recall", "error reduction")
    headings = [heading for heading in rows[0] if heading not in left_out]
    columns = [Column(heading, figures=heading != "condition") for heading in headings]
    return table(columns, [[row[heading] for heading in headings] for row in rows], width)


def _cells(condition: Result, *, explained: bool) -> dict[str, Line]:
    name = condition["name"]
    role, side = ("strong", "strong") if name == "Curated" else ("plain", "muted")
    change = {1: "good", 0: "plain", -1: "bad"}[_standing(condition)]
    meaning = [(f"  {_MEANINGS.get(name, '')}", "muted")] if explained else []
    compared = name != "AllG"
    return {
        "condition": [(f"{name:15}", "accent" if name == "Curated" else "plain"), *meaning],
        "entries": [(f"{condition['entries']:,}", side)],
        "size": [(_size(condition["bytes"]), side)],
        "precision": [(f"{condition['precision']:.1f}", side)],
        "recall": [(f"{condition['recall']:.1f}", side)],
        "F1": [(f"{condition['f1']:.1f}", role)],
        "vs AllG": [(f"{condition['delta']:+z.1f}", change)] if compared else [],
        "interval": [(f"{condition['low']:+z.1f} to {condition['high']:+z.1f}", "muted")] if compared else [],
        "gain kept": [(_share(condition["gain_kept"]), role)],
        "error reduction": [(_share(condition["error_reduction"]), side)],
    }


def _slots(test: Result, width: int) -> list[Line]:
    """Baselines give way to the slots' names."""
    conditions = test["conditions"]
    slots = sorted({slot for each in conditions for slot in each["slots"]})
    names = max((width_of([(slot, "plain")]) for slot in slots), default=0)
    for spare in _FIRST_TO_GO:
        if names + sum(max(len(_brief(each["name"])), len("100.0")) + 2 for each in conditions) > width:
            conditions = [each for each in conditions if each["name"] != spare]

    def row(slot: str) -> list[Line]:
        scores = [each["slots"].get(slot) for each in conditions]
        best = max((score for score in scores if score is not None), default=None)
        cells = [[("–" if f1 is None else f"{f1:.1f}", "strong" if f1 == best else "muted")] for f1 in scores]
        return [[(slot, "plain")], *cells]

    columns = [Column("slot"), *(Column(_brief(each["name"]), True) for each in conditions)]
    return table(columns, [row(slot) for slot in slots], width)


def _sweep(test: Result, tolerance: float, width: int, height: int) -> list[Line]:
    points = sorted((each["entries"], each["f1"]) for each in test["sweep"])
    if not points:
        return wrapped("No other budgets were tried.", "muted", width)
    named, smallest = _by_name(test), test["smallest"]
    ends = (points[0][0], points[-1][0])
    series = [
        Series("NoG", [(x, named["NoG"]["f1"]) for x in ends], "muted", "·"),
        Series("AllG", [(x, named["AllG"]["f1"]) for x in ends], "good", "╌"),
        Series("ranked", points, "accent"),
        Series("smallest sufficient", [point for point in points if point[0] == smallest], "cut", "◆"),
    ]
    within = f"within {tolerance:g} F1 of the whole lists"
    verdict = (
        [(f"No budget tried comes {within}.", "doubt")]
        if smallest is None
        else [("◆ ", "cut"), (_entries(smallest), "strong"), (f" is the smallest budget {within}.", "plain")]
    )
    chart = Chart(series, log_x=True, y_label="{:g}".format).draw(width, height) if len(points) > 1 else []
    return [clipped_line(verdict, width), *chart]


def _warnings(result: Result, width: int) -> list[Line]:
    return [line for warning in result["warnings"] for line in marked("!", "doubt", warning, width)]


def _key(result: Result, width: int) -> list[Line]:
    train = result["train"]
    text = (
        f"Trained on {train['file']}: {counted(train['sentences'], 'sentence')}. Intervals are by paired bootstrap. "
        "Gain is F1 over NoG's, and error reduction is relative to RandG."
    )
    if width < _FULL_TABLE_FROM:
        text += f" {'; '.join(f'{name}: {meaning}' for name, meaning in _MEANINGS.items())}."
    return wrapped(text, "muted", width)


def _by_name(test: Result) -> dict[str, Result]:
    return {condition["name"]: condition for condition in test["conditions"]}


def _standing(condition: Result) -> int:
    """1 if its whole interval is above AllG, -1 if below, and otherwise 0."""
    return int(condition["low"] > 0) - int(condition["high"] < 0)


def _brief(name: str) -> str:
    """For a heading that comes after Curated's own."""
    return name.removeprefix("Curated ")


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")


def _fewer(reduction: float) -> str:
    return f"{abs(reduction):.1%} {'fewer' if reduction >= 0 else 'more'}"


def _share(share: float | None) -> str:
    return "–" if share is None else f"{share:z.0%}"


def _size(size: int) -> str:
    if size < 1000:
        return f"{size} B"
    return f"{size / 1e3:.1f} kB" if size < 1e6 else f"{size / 1e6:,.1f} MB"
