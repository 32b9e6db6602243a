"""The result of a perplexity check."""

from functools import partial
from typing import Any

from lexcurate.core.display import counted
from lexcurate.screens.drawing.blocks import Block, Column, marked, section, side_by_side, stacked, table
from lexcurate.screens.drawing.chart import Chart, Series
from lexcurate.screens.drawing.spans import Line, bar, wrapped

Result = dict[str, Any]

_GRADES = {"good": ("✓", "good"), "weak": ("!", "doubt"), "useless": ("✗", "bad"), None: ("?", "doubt")}
_NARROWEST_COLUMN = 52
_SHARE_BAR = 12


def page(result: Result, height: int) -> Block:
    verdict, notes = partial(_verdict, result), partial(_notes, result)
    if result["ratio"] is None:
        return stacked(verdict, notes, partial(_text, result))
    ratio = section("Perplexity over the base model's: lower is better", partial(_ratios, result))
    lists = section("Each list's share of the gain", partial(_lists, result))
    chart = section("Ratio against budget", partial(_curve, result, height=min(max(height * 2 // 5, 12), 20)))
    entries = section("Entries that gained most", partial(_best_entries, result))
    lines = section("Lines that gained most", partial(_best_lines, result))
    columns = partial(side_by_side, least=_NARROWEST_COLUMN)

    def overview(width: int) -> list[Line]:
        if width < 2 * _NARROWEST_COLUMN + 4:
            return stacked(ratio, chart, lists)(width)
        return columns(stacked(ratio, lists), chart)(width)

    return stacked(verdict, notes, overview, columns(entries, lines), partial(_text, result))


def _verdict(result: Result, width: int) -> list[Line]:
    mark, role = _GRADES[result["grade"]]
    lines = wrapped(result["verdict"], "strong", width - 2)
    return [[("  " if n else f"{mark} ", role), *line] for n, line in enumerate(lines)]


def _notes(result: Result, width: int) -> list[Line]:
    return [line for warning in result["warnings"] for line in marked("!", "doubt", warning, width)]


def _text(result: Result, width: int) -> list[Line]:
    size = f"{counted(result['lines'], 'line')}, {counted(result['tokens'], 'token')}"
    covered = "" if result["ratio"] is None else f", {result['coverage']:.1%} of them inside a match"
    return wrapped(f"Checked on {result['text']}: {size}{covered}.", "muted", width)


def _ratios(result: Result, width: int) -> list[Line]:
    def row(name: str, role: str, entries: int, ratio: float, remark: Line) -> list[Line]:
        return [[(name, role)], [(f"{entries:,}", "muted")], [(f"{ratio:.3f}", role)], remark]

    interval = [(f"{result['low']:.3f} to {result['high']:.3f}", "plain")]
    interval += [(", optimistic", "doubt")] if result["optimistic"] else []
    rows = [
        row("This lexicon", "strong", result["entries"], result["ratio"], interval),
        row("Random entries", "plain", result["entries"], result["random_ratio"], []),
    ]
    if previous := result["previous"]:
        change = _change(result["ratio"] - previous["ratio"])
        rows.append(row("Previous export", "plain", previous["entries"], previous["ratio"], change))
    return table([Column(""), Column("entries", True), Column("ratio", True), Column("")], rows, width)


def _change(change: float) -> Line:
    if not round(change, 3):
        return [("no change", "muted")]
    return [(f"▼ now {-change:.3f} better", "good") if change < 0 else (f"▲ now {change:.3f} worse", "bad")]


def _curve(result: Result, width: int, height: int) -> list[Line]:
    if len(curve := result["curve"]) < 2:
        return wrapped("There are no other budgets to compare.", "muted", width)
    series = [
        Series("random", [(each["entries"], each["random_ratio"]) for each in curve], "muted", "·"),
        Series("ranked", [(each["entries"], each["ratio"]) for each in curve], "accent"),
        Series(
            f"now, {counted(result['entries'], 'entry', 'entries')}", [(result["entries"], result["ratio"])], "cut", "◆"
        ),
    ]
    return Chart(series, log_x=True).draw(width, height)


def _lists(result: Result, width: int) -> list[Line]:
    rows = [
        [
            [(each["list"], "plain")],
            [(f"{each['entries']:,}", "muted")],
            [(f"{each['coverage']:.1%}", "muted")],
            [*bar(each["share"], _SHARE_BAR, "accent"), (f" {round(each['share'] * 100):3}%", "plain")],
        ]
        for each in sorted(result["lists"], key=lambda each: -each["share"])
    ]
    return table(
        [Column("list"), Column("entries", True), Column("coverage", True), Column("share", True)], rows, width
    )


def _best_entries(result: Result, width: int) -> list[Line]:
    rows = [
        [[(each["entry"], "plain")], [(each["list"], "muted")], [(f"{each['count']:,}", "muted")], _bits(each["gain"])]
        for each in result["best_entries"]
    ]
    columns = [Column("entry"), Column("list"), Column("count", True), Column("bits", True)]
    return table(columns, rows, width) if rows else [[("None gained.", "muted")]]


def _best_lines(result: Result, width: int) -> list[Line]:
    rows = [[[(each["text"], "plain")], _bits(each["gain"])] for each in result["best_lines"]]
    return table([Column("line"), Column("bits", True)], rows, width) if rows else [[("None gained.", "muted")]]


def _bits(gain: float) -> Line:
    return [(f"{gain:,.1f}", "good")]
