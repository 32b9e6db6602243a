"""Line charts. Plotext draws them, and its colours become roles, so they follow the theme as all else does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from lexcurate.screens.drawing.spans import ROLES, Line, clipped_line, width_of

_BRAILLE = "braille"
_CELLS_A_LABEL = 10


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[tuple[float, float]]
    role: str
    mark: str | None = None
    """One character, to tell it from the others without colour. By default, a fine line."""


@dataclass(frozen=True)
class Chart:
    """Later series are drawn over earlier ones. A lone point needs a `mark` to be seen."""

    series: Sequence[Series]
    log_x: bool = False
    x_label: Callable[[float], str] = "{:,.0f}".format
    y_label: Callable[[float], str] = "{:.2f}".format

    def draw(self, width: int, height: int) -> list[Line]:
        shown = [each for each in self.series if each.points]
        if not shown:
            return []
        legend = [span for each in shown for span in [(each.mark or "⠒⠒", each.role), (f" {each.label}   ", "muted")]]
        indent = (" " * max((width - width_of(legend)) // 2, 0), "plain")
        return [*map(_with_roles, self._plot(shown, width, height - 1)), clipped_line([indent, *legend], width)]

    def _plot(self, shown: list[Series], width: int, height: int) -> list[Text]:
        from textual_plotext import Plot  # Only a screen with a chart pays for it.

        plot = Plot()
        plot.theme("clear")
        plot._limit_size(False, False)  # type: ignore[attr-defined]  # Else it is cut to the terminal's size at import.
        plot.plotsize(width, height)
        for each in shown:
            xs, ys = zip(*each.points, strict=True)
            plot.plot([self._place(x) for x in xs], ys, marker=each.mark or _BRAILLE, color=_colour(each.role))
        ticks = self._x_ticks(sorted({x for each in shown for x, _ in each.points}), width)
        plot.xticks([self._place(x) for x in ticks], [self.x_label(x) for x in ticks])
        ticks = _y_ticks([y for each in shown for _, y in each.points], min(max(height // 3, 2), 5))
        plot.ylim(ticks[0], ticks[-1])
        plot.yticks(ticks, [self.y_label(y) for y in ticks])
        return list(Text.from_ansi(plot.build().rstrip("\n")).split())

    def _place(self, x: float) -> float:
        return math.log(max(x, 1)) if self.log_x else x

    def _x_ticks(self, xs: list[float], width: int) -> list[float]:
        """Plotext would drop crowded labels too, but not the same ones each time."""
        gap = (self._place(xs[-1]) - self._place(xs[0])) * _CELLS_A_LABEL / max(width - _CELLS_A_LABEL, 1)
        ticks = xs[:1]
        for x in xs[1:]:
            if self._place(x) - self._place(ticks[-1]) >= gap:
                ticks.append(x)
        return ticks


def _y_ticks(ys: list[float], about: int) -> list[float]:
    """Round numbers that enclose the values, at least a hundredth apart."""
    rough = max((max(ys) - min(ys)) / about, 0.01)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
    last = math.ceil(max(ys) / step - 1e-9)
    return [step * n for n in range(min(math.floor(min(ys) / step + 1e-9), last - 1), last + 1)]


def _colour(role: str) -> tuple[int, int, int]:
    return (ROLES.index(role), 0, 0)


def _with_roles(text: Text) -> Line:
    roles = ["faint" if "─" <= character <= "╿" else "muted" for character in text.plain]
    for span in text.spans:
        if not isinstance(span.style, str) and span.style.color and span.style.color.triplet:
            roles[span.start : span.end] = [ROLES[span.style.color.triplet.red]] * (span.end - span.start)
    return list(zip(text.plain, roles, strict=True))
