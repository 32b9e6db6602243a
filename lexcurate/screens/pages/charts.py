"""The overview's page: every list in a table, and one of them in charts."""

import math
from functools import partial

from lexcurate.core.display import counted
from lexcurate.review.list_stats import Band, ListStats
from lexcurate.screens.drawing.blocks import Block, Column, marked, section, side_by_side, stacked, table
from lexcurate.screens.drawing.chart import Chart, Series
from lexcurate.screens.drawing.spans import Line, bar, clipped_line, wrapped

_FIGURES = ("kept", "coverage", "reviewed", "removed", "false left")
_LISTS_IN_SIGHT = 10


def page(lists: list[ListStats], chosen: int, audit: str, height: int) -> Block:
    one = lists[chosen]
    summary = [partial(_lists, lists, chosen), partial(_warnings, lists)]
    progress = section(f"Review of {one.list}", partial(_progress, one, audit))
    if not one.matches:
        return stacked(*summary, progress)
    coverage = section(f"Log coverage of {one.list}, by entries kept", partial(_coverage, one, height))
    fit = section("Fit of the entries in the logs", partial(_histogram, one.fit))
    leverage = section("Their leverage", partial(_histogram, one.leverage))
    harm = section("Harm, in matches", partial(_harm, one))
    return stacked(*summary, coverage, side_by_side(progress, harm, least=34), side_by_side(fit, leverage, least=34))


def _lists(lists: list[ListStats], chosen: int, width: int) -> list[Line]:
    first = max(min(chosen - _LISTS_IN_SIGHT // 2, len(lists) - _LISTS_IN_SIGHT), 0)
    rows = [_row(each, each is lists[chosen]) for each in lists[first : first + _LISTS_IN_SIGHT]]
    heading = "  list" if len(rows) == len(lists) else f"  list {chosen + 1}/{len(lists)}"
    return table([Column(heading), *(Column(name, figures=True) for name in _FIGURES)], rows, min(width, 100))


def _row(one: ListStats, chosen: bool) -> list[Line]:
    figures = [
        f"{one.kept:,} of {one.total:,}",
        f"{one.kept_matches / one.matches:.0%}" if one.matches else "–",
        f"{one.accepted + one.rejected:,}",
        f"{one.rejected_matches:,}",
        f"{one.false_kept:,.0f}",
    ]
    role = "accent" if chosen else "plain"
    return [[(f"{'▸' if chosen else ' '} {one.list}", role)], *([(text, role)] for text in figures)]


def _warnings(lists: list[ListStats], width: int) -> list[Line]:
    names = [each.list for each in lists if not each.matches]
    if not names:
        return []
    problem = f"{', '.join(names)} never {'matches' if len(names) == 1 else 'match'} in the logs."
    return marked("!", "doubt", f"{problem} Without logs that use a list, its harmful entries cannot be found.", width)


def _coverage(one: ListStats, height: int, width: int) -> list[Line]:
    share = one.kept_matches / one.matches
    curve = Series(f"share of its {counted(one.matches, 'match', 'matches')}", one.coverage, "accent")
    now = Series(f"now: {one.kept:,} kept, {share:.0%}", [(max(one.kept, 1), share)], "cut", "●")
    return Chart([curve, now], log_x=True, y_label="{:.0%}".format).draw(width, height)


def _progress(one: ListStats, audit: str, width: int) -> list[Line]:
    lines = wrapped(f"{one.accepted:,} accepted and {one.rejected:,} rejected, of {one.total:,}.", "plain", width)
    if one.matches:
        share = one.reviewed_matches / one.matches
        lines.append([*bar(share, width - 24, "good"), (f" {share:4.0%} of matches decided", "muted")])
    return lines + (wrapped(audit, "plain", width) if audit else [[("No audit yet.", "muted")]])


def _harm(one: ListStats, width: int) -> list[Line]:
    parts = [
        ("rejected", one.rejected_matches, "good"),
        ("likely false, cut", one.false_cut, "accent"),
        ("likely false, kept", one.false_kept, "bad"),
    ]
    whole = max(sum(count for _, count, _ in parts), 1)
    digits = len(f"{whole:,.0f}")
    return [
        [(f"{label:<19}", "plain"), (f"{count:>{digits},.0f} ", role), *bar(count / whole, width - digits - 20, role)]
        for label, count, role in parts
    ]


def _histogram(bands: tuple[Band, ...], width: int) -> list[Line]:
    if not bands:
        return wrapped("The logs give too little context to measure it.", "muted", width)
    most = max(band.kept + band.out for band in bands)
    digits, places = len(f"{most:,}"), max(1 - math.floor(math.log10(bands[-1].high)), 2)
    cells = max(width - digits - 2 * places - 7, 1) / most

    def line(band: Band) -> Line:
        kept, out = (max(int(count * cells), min(count, 1)) for count in (band.kept, band.out))
        label = f"{band.low:.{places}f}–{band.high:.{places}f} {band.kept + band.out:>{digits},} "
        return clipped_line([(label, "muted"), ("█" * kept, "accent"), ("░" * out, "muted")], width + 1)

    return [*map(line, reversed(bands)), [("█", "accent"), (" kept  ", "muted"), ("░ out", "muted")]]
