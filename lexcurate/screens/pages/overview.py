"""The overview page: every list in a table, and one of them in charts."""

import math
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from lexcurate.core.display import counted
from lexcurate.core.expected import Expectation
from lexcurate.ranking.selection import Selection
from lexcurate.review.audit import estimate
from lexcurate.review.list_stats import Band, ListStats, all_list_stats
from lexcurate.screens.drawing.blocks import Block, Column, notice, section, side_by_side, stack, table
from lexcurate.screens.drawing.chart import Chart, Series
from lexcurate.screens.drawing.evidence_report import evidence_sections
from lexcurate.screens.drawing.expected import describe_cut, figures, long_figures, missed_table, worst_table
from lexcurate.screens.drawing.spans import Line, bar, clip_line, wrap
from lexcurate.screens.pages.query_page import QueryPage
from lexcurate.screens.state.app_state import AppState

_FIGURE_HEADINGS = ("kept", "of", "precision", "coverage", "reviewed", "removed", "false left")
_NARROW_HEADINGS = ("kept", "precision", "coverage", "reviewed", "false left")
"""These leave a narrow table room for the lists' names. The other figures are further down the page too."""
_LISTS_IN_SIGHT = 10
_WIDEST_TABLE = 100
_NARROWEST_COLUMN = 34
_LINES_BESIDE_CHART = 30
"""The chart gets what the screen has beyond these lines, within limits."""


class Overview(NamedTuple):
    """The page's answer. Both fields have an item for each list."""

    stats: list[ListStats]
    audits: list[str]
    """What the list's audit says, or "" if it has none."""


class OverviewPage(QueryPage[Overview]):
    """Starts with the table's list in the charts. The arrows choose another."""

    HEADING = "Overview"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l,tab", "next_list(1)", "list", key_display="← →", priority=True),
        Binding("left,h,shift+tab", "next_list(-1)", show=False, priority=True),
        Binding("down", "scroll_page", "scroll", key_display="↑ ↓", priority=True),
        Binding("t", "app.toggle_dark", show=False, priority=True),
        Binding("q", "app.quit", "quit", priority=True),
    ]

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._chosen_index = self.review.views.index_of_wanted_list()

    async def work_out(self, selection: Selection, question: str) -> Overview:
        all_stats = await self.review.queries.run(all_list_stats, selection)
        return Overview(list(all_stats), [_audit_sentence(selection, stats.list) for stats in all_stats])

    def draw(self, answer: Overview, width: int) -> list[Line]:
        index = self._chosen_index % len(answer.stats)
        chart_height = min(max(self.size.height - _LINES_BESIDE_CHART, 10), 18)
        expected = {stats.list: self._expected_of(stats.list) for stats in answer.stats}
        page = stack(
            partial(_lists_table, answer.stats, expected, index),
            partial(_unmatched_warning, answer.stats),
            self._expectations(answer.stats[index].list),
            _list_details(answer.stats[index], answer.audits[index], chart_height),
            evidence_sections(self.review.ranking.evidence_report, answer.stats[index].list),
        )
        return page(width)

    def _expected_of(self, list_name: str) -> Expectation | None:
        """Return what to expect of a list. The page's answer may be older than the ranking, and the list gone."""
        return self.review.ranking.expected_of(list_name) if list_name in self.review.selection.lists else None

    def _expectations(self, list_name: str) -> Block:
        expected = self._expected_of(list_name)
        if expected is None:
            return lambda width: []

        def draw(width: int) -> list[Line]:
            headline = wrap(f"{describe_cut(expected)}: {long_figures(expected)}.", "plain", width)
            tables = stack(partial(worst_table, expected["worst"]), partial(missed_table, expected["missed"]))
            return headline + tables(min(width, _WIDEST_TABLE))

        return section(f"{list_name} as a dictionary on new text", draw)

    def action_next_list(self, offset: int) -> None:
        self._chosen_index += offset
        self.pager.sync()

    def action_scroll_page(self) -> None:
        """Scroll down. The pager would do so anyway, but only a binding here gets the keys into the footer."""
        self.pager.scroll_down(animate=False)


def _audit_sentence(selection: Selection, list_name: str) -> str:
    audit = estimate(selection, list_name)
    if audit is None:
        return ""
    interval = f"95% interval {audit.low:.0%}–{audit.high:.0%}"
    return f"Audit: precision {audit.precision:.0%} ({interval}), from {counted(audit.answered, 'answer')}."


def _lists_table(
    all_stats: list[ListStats], expected: dict[str, Expectation | None], chosen_index: int, width: int
) -> list[Line]:
    """Return a line for each list, or if there are many, for those around the chosen one."""
    start = max(min(chosen_index - _LISTS_IN_SIGHT // 2, len(all_stats) - _LISTS_IN_SIGHT), 0)
    in_sight = all_stats[start : start + _LISTS_IN_SIGHT]
    headings = _FIGURE_HEADINGS if width >= _WIDEST_TABLE else _NARROW_HEADINGS
    body = [
        _list_cells(stats, expected[stats.list], headings, index == chosen_index)
        for index, stats in enumerate(in_sight, start)
    ]

    heading = "  list"
    if len(in_sight) < len(all_stats):
        heading += f" {chosen_index + 1}/{len(all_stats)}"
    figure_columns = [Column(name, figures=True) for name in headings]
    return table([Column(heading), *figure_columns], body, min(width, _WIDEST_TABLE))


def _list_cells(
    stats: ListStats, expected: Expectation | None, headings: tuple[str, ...], is_chosen: bool
) -> list[Line]:
    pointer = "▸" if is_chosen else " "
    precision, coverage = figures(expected)
    by_heading = {
        "kept": f"{stats.kept:,}",
        "of": f"{stats.total:,}",
        "precision": precision,
        "coverage": coverage,
        "reviewed": f"{stats.accepted + stats.rejected:,}",
        "removed": f"{stats.rejected_matches:,}",
        "false left": f"{stats.false_kept:,.0f}",
    }
    texts = [f"{pointer} {stats.list}", *(by_heading[heading] for heading in headings)]
    role = "accent" if is_chosen else "plain"
    return [[(text, role)] for text in texts]


def _unmatched_warning(all_stats: list[ListStats], width: int) -> list[Line]:
    names = [stats.list for stats in all_stats if not stats.matches]
    if not names:
        return []
    verb = "matches" if len(names) == 1 else "match"
    problem = f"{', '.join(names)} never {verb} in the logs."
    return notice("!", "doubt", f"{problem} Without logs that use a list, its harmful entries cannot be found.", width)


def _list_details(stats: ListStats, audit: str, chart_height: int) -> Block:
    progress = section(f"Review of {stats.list}", partial(_progress, stats, audit))
    if not stats.matches:
        return progress

    coverage = section(f"Log coverage of {stats.list}, by entries kept", partial(_coverage, stats, chart_height))
    harm = section("Harm, in matches", partial(_harm, stats))
    fit = section("Fit of the entries in the logs", partial(_histogram, stats.fit))
    leverage = section("Their leverage", partial(_histogram, stats.leverage))
    return stack(
        coverage,
        side_by_side(progress, harm, narrowest=_NARROWEST_COLUMN),
        side_by_side(fit, leverage, narrowest=_NARROWEST_COLUMN),
    )


def _coverage(stats: ListStats, height: int, width: int) -> list[Line]:
    """Return a chart of the shares of the true matches, and of the false ones, that each budget would keep."""
    at_the_cut = (max(stats.kept, 1), dict(stats.coverage).get(stats.kept, 0.0))
    series = [
        Series("likely false matches", stats.false_coverage, "bad", "·"),
        Series("likely true matches", stats.coverage, "accent"),
        Series(f"now: {stats.kept:,} kept", [at_the_cut], "cut", "●"),
    ]
    return Chart(series, log_x=True, y_label="{:.0%}".format).draw(width, height)


def _progress(stats: ListStats, audit: str, width: int) -> list[Line]:
    lines = wrap(f"{stats.accepted:,} accepted and {stats.rejected:,} rejected, of {stats.total:,}.", "plain", width)
    if stats.matches:
        share = stats.reviewed_matches / stats.matches
        label = f" {share:4.0%} of matches decided"
        lines.append([*bar(share, width - len(label), "good"), (label, "muted")])

    if audit:
        lines += wrap(audit, "plain", width)
    else:
        lines.append([("No audit yet.", "muted")])
    return lines


def _harm(stats: ListStats, width: int) -> list[Line]:
    """Return a bar for the matches that were rejected, and for the likely false ones on each side of the cut."""
    parts = [
        ("rejected", stats.rejected_matches, "good"),
        ("likely false, cut", stats.false_cut, "accent"),
        ("likely false, kept", stats.false_kept, "bad"),
    ]
    total = max(sum(count for _, count, _ in parts), 1)
    label_width = max(len(label) for label, _, _ in parts) + 1
    figure_width = len(f"{total:,.0f}")
    bar_width = width - label_width - figure_width - 1

    lines = []
    for label, count, role in parts:
        figure = f"{count:>{figure_width},.0f} "
        lines.append([(label.ljust(label_width), "plain"), (figure, role), *bar(count / total, bar_width, role)])
    return lines


def _histogram(bands: tuple[Band, ...], width: int) -> list[Line]:
    """Return a bar for each band, the highest first, split into the entries kept and those left out."""
    if not bands:
        return wrap("The logs give too little context to measure it.", "muted", width)

    largest = max(band.kept + band.out for band in bands)
    figure_width = len(f"{largest:,}")
    decimals = max(1 - math.floor(math.log10(bands[-1].high)), 2)  # Two significant figures.
    bound_width = len("0.") + decimals
    label_width = 2 * bound_width + figure_width + len("–  ")
    cells_an_entry = max(width - label_width, 1) / largest

    lines = []
    for band in reversed(bands):
        label = f"{band.low:.{decimals}f}–{band.high:.{decimals}f} {band.kept + band.out:>{figure_width},} "
        kept = "█" * _bar_length(band.kept, cells_an_entry)
        out = "░" * _bar_length(band.out, cells_an_entry)
        # Rounding a small part up can add a cell, which the page's margin has room for.
        lines.append(clip_line([(label, "muted"), (kept, "accent"), (out, "muted")], width + 1))

    legend = [("█", "accent"), (" kept  ", "muted"), ("░ out", "muted")]
    return [*lines, legend]


def _bar_length(count: int, cells_an_entry: float) -> int:
    """Return a length in cells, which is at least 1 for any entries at all."""
    return max(int(count * cells_an_entry), 1) if count else 0
