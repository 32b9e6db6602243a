"""Line charts. Plotext draws them, and its colours become roles, so that they follow the theme as all else does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import plotext  # type: ignore[import-untyped]
from rich.style import Style
from rich.text import Text

from lexcurate.screens.drawing.spans import ROLES, Line, clip_line, line_width, spaces

_FINE_LINE = "braille"
_FINE_LINE_IN_LEGEND = "⠒⠒"
_CELLS_A_LABEL = 10
"""The room that a label on the x axis is given."""
_SMALLEST_Y_STEP = 0.01
_ROUNDING_SLACK = 1e-9
"""Keeps a value that lies on a tick, but for rounding, from adding a tick beyond it."""


@dataclass(frozen=True)
class Series:
    """One line of a chart, through points (x, y)."""

    label: str
    points: Sequence[tuple[float, float]]
    role: str
    symbol: str | None = None
    """One character to draw it with, which tells it from the others without colour. By default, a fine line."""


@dataclass(frozen=True)
class Chart:
    """A chart with a legend. Later series are drawn over earlier ones, and a lone point needs a `symbol` to be seen."""

    series: Sequence[Series]
    log_x: bool = False
    x_label: Callable[[float], str] = "{:,.0f}".format
    y_label: Callable[[float], str] = "{:.2f}".format

    def draw(self, width: int, height: int) -> list[Line]:
        """Return `height` lines, or none if there are no points."""
        shown = [series for series in self.series if series.points]
        if not shown:
            return []

        plot = self._plot(shown, width, height - 1)
        lines = [_to_line(text) for text in Text.from_ansi(plot).split()]
        return [*lines, _legend(shown, width)]

    def _plot(self, shown: list[Series], width: int, height: int) -> str:
        """Return the plot as text with ANSI colours. Plotext has one global figure, so call this on the event loop."""
        plotext.clear_figure()
        plotext.theme("clear")
        plotext.limit_size(False, False)  # Else it is cut to the size of the terminal.
        plotext.plot_size(width, height)

        for series in shown:
            xs = [self._scale_x(x) for x, _ in series.points]
            ys = [y for _, y in series.points]
            plotext.plot(xs, ys, marker=series.symbol or _FINE_LINE, color=_colour_of(series.role))

        points = [point for series in shown for point in series.points]
        x_ticks = self._x_ticks(sorted({x for x, _ in points}), width)
        plotext.xticks([self._scale_x(x) for x in x_ticks], [self.x_label(x) for x in x_ticks])

        intervals = min(max(height // 3, 2), 5)
        y_ticks = _y_ticks([y for _, y in points], intervals)
        plotext.ylim(y_ticks[0], y_ticks[-1])
        plotext.yticks(y_ticks, [self.y_label(y) for y in y_ticks])
        return plotext.build().rstrip("\n")

    def _scale_x(self, x: float) -> float:
        return math.log(max(x, 1)) if self.log_x else x

    def _x_ticks(self, xs: list[float], width: int) -> list[float]:
        """Return the ascending values that have room for a label.

        Plotext would drop crowded labels too, but not the same ones each time.
        """
        axis_length = self._scale_x(xs[-1]) - self._scale_x(xs[0])
        least_gap = axis_length * _CELLS_A_LABEL / max(width - _CELLS_A_LABEL, 1)

        ticks = xs[:1]
        for x in xs[1:]:
            if self._scale_x(x) - self._scale_x(ticks[-1]) >= least_gap:
                ticks.append(x)
        return ticks


def chart_height(page_height: int) -> int:
    """Return the height for a report's chart: two fifths of the page, within limits."""
    return min(max(page_height * 2 // 5, 12), 20)


def _legend(shown: list[Series], width: int) -> Line:
    legend: Line = []
    for series in shown:
        legend.append((series.symbol or _FINE_LINE_IN_LEGEND, series.role))
        legend.append((f" {series.label}   ", "muted"))
    margin = spaces((width - line_width(legend)) // 2)
    return clip_line([margin, *legend], width)


def _y_ticks(ys: list[float], intervals: int) -> list[float]:
    """Return two or more round numbers that enclose the values, in about that many intervals."""
    rough_step = max((max(ys) - min(ys)) / intervals, _SMALLEST_Y_STEP)
    unit = 10 ** math.floor(math.log10(rough_step))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= rough_step)

    last = math.ceil(max(ys) / step - _ROUNDING_SLACK)
    first = min(math.floor(min(ys) / step + _ROUNDING_SLACK), last - 1)
    return [step * index for index in range(first, last + 1)]


def _colour_of(role: str) -> tuple[int, int, int]:
    """Return a colour that carries the role through Plotext: its red is the role's index."""
    return (ROLES.index(role), 0, 0)


def _role_of(style: Style | str) -> str | None:
    if isinstance(style, Style) and style.color and style.color.triplet:
        return ROLES[style.color.triplet.red]
    return None


def _to_line(text: Text) -> Line:
    """Return a line of the plot with a role for each character. What has no colour is the frame or a label."""
    roles = ["faint" if _is_box_drawing(character) else "muted" for character in text.plain]
    for span in text.spans:
        if role := _role_of(span.style):
            roles[span.start : span.end] = [role] * (span.end - span.start)
    return list(zip(text.plain, roles, strict=True))


def _is_box_drawing(character: str) -> bool:
    return "\u2500" <= character <= "\u257f"
