"""Draws one file as a card: what it is taken for, its first rows under their roles, and the entries that result."""

import re
from dataclasses import dataclass

from lexcurate.core.display import some_of
from lexcurate.screens.drawing.blocks import join_cells, notice
from lexcurate.screens.drawing.spans import (
    Line,
    Span,
    align,
    clip_left,
    clip_line,
    pad,
    spread,
    text_width,
)
from lexcurate.sources.survey.results import LEFT_OUT, InputFile, describe_result

KIND_NAMES = {"lists": "list", "logs": "log", "clicks": "clicks", "kg": "graph", LEFT_OUT: LEFT_OUT}
SIDE_BY_SIDE_FROM = 110
"""The narrowest card that has its results beside its rows, and not below them."""

_GAP = 2
_WIDEST_CELL = 28
_MARKER_WIDTH = 5
"""The room for the count of the columns that are out of sight on one side."""
_MOST_NOTE_LINES = 3
_UNUSED = "unused"
_ADVICE_ON_FLAGS = re.compile(r" (?:Its columns are|Pass --|Save it as UTF|If it is UTF|To go without|To keep them).*")
"""The end of a message that is meant for the command line. Here a key does what its flags would."""


@dataclass(frozen=True)
class Card:
    """A file as it is to be shown."""

    file: InputFile
    name: str
    column: int
    is_current: bool
    rows: int
    """How many rows and results there is room for."""


def draw_card(card: Card, width: int) -> list[Line]:
    inner = width - 2
    lines = [_title(card, inner)]
    if card.file.kind != LEFT_OUT:
        lines += _body(card, inner)
    lines += _notes(card.file, inner)
    margin = ("▌ ", "accent") if card.is_current else ("  ", "plain")
    return [[margin, *line] for line in lines]


def mark_of(file: InputFile) -> Span:
    """Return a symbol for whether the file can be read, and how surely."""
    if file.kind == LEFT_OUT:
        return ("–", "faint")
    if file.problem:
        return ("✗", "bad")
    return ("?", "doubt") if file.doubt else ("✓", "good")


def _title(card: Card, width: int) -> Line:
    file = card.file
    is_read = file.kind != LEFT_OUT
    name = clip_left(card.name, width // 2)
    left = [mark_of(file), (f" {name}  ", "strong" if is_read else "muted"), (KIND_NAMES[file.kind], "accent")]
    if file.is_kind_proposed:
        left.append((" (proposed)", "doubt"))
    if not is_read:
        return clip_line(left, width)

    left.append(("".join(f" · {fact}" for fact in _facts(file)), "muted"))
    amount = "" if file.survey.count is None or file.problem else file.amount()
    return spread(left, [(amount, "muted")], width)


def _facts(file: InputFile) -> list[str]:
    survey = file.survey
    facts = [survey.format_title, file.table.get("encoding", "")]
    if "sheet" in survey.found:
        choice = f" ({len(survey.sheets)} sheets: s)" if len(survey.sheets) > 1 else ""
        facts.append(f"sheet {survey.found['sheet']}{choice}")
    if survey.header_line > 1:
        facts.append(f"header on line {survey.header_line}")
    elif survey.is_table and not survey.header:
        facts.append("no header")
    return [fact for fact in facts if fact]


def _body(card: Card, width: int) -> list[Line]:
    if width < SIDE_BY_SIDE_FROM:
        return _first_rows(card, width) + _results(card, width)

    right_width = 2 * width // 5
    left_width = width - right_width - _GAP
    left = _first_rows(card, left_width)
    right = _results(card, right_width)
    if right and card.file.survey.is_table:  # Each result stands level with its row.
        right = [[]] * (2 if card.file.survey.header else 1) + right
    height = max(len(left), len(right))
    left += [[]] * (height - len(left))
    right += [[]] * (height - len(right))
    return [join_cells([align(rows, left_width), results], _GAP) for rows, results in zip(left, right, strict=True)]


def _first_rows(card: Card, width: int) -> list[Line]:
    survey = card.file.survey
    if not survey.is_table:
        return [clip_line([(cells[0], "muted")], width) for cells in survey.rows[: card.rows]]

    columns = [_column(card, index) for index in range(len(survey.picks))]
    widths = _column_widths([max(text_width(text) for text, _ in column) for column in columns], width)
    shown = _columns_in_sight(widths, card.column, width)
    lines = []
    for number, spans in enumerate(zip(*(columns[index] for index in shown), strict=True)):
        cells = [[(pad(text, widths[index]), role)] for index, (text, role) in zip(shown, spans, strict=True)]
        line = join_cells(cells, _GAP)
        if shown.start:
            line.insert(0, (pad("" if number else f"‹{shown.start}", _MARKER_WIDTH), "accent"))
        if shown.stop < len(columns) and not number:
            line = spread(line, [(f"{len(columns) - shown.stop}›", "accent")], width)
        lines.append(clip_line(line, width))
    return lines


def _column(card: Card, index: int) -> list[Span]:
    """Return a column's role, its name if it has one, and its first cells."""
    survey = card.file.survey
    roles = "+".join(role for role, column in survey.roles.items() if column == index)
    label = f"{roles}?" if roles and card.file.doubt else roles or _UNUSED
    if card.is_current and index == card.column:
        spans = [(f"[{label}]", "cut")]
    else:
        # As wide as with the cursor's brackets, so that the columns stand still as it moves.
        spans = [(f"{label}  ", ("doubt" if card.file.doubt else "accent") if roles else "faint")]

    if survey.header:
        spans.append((_cell(survey.header, index), "heading" if roles else "muted"))
    return spans + [(_cell(cells, index), "plain" if roles else "muted") for cells in survey.data_rows[: card.rows]]


def _cell(cells: list[str], index: int) -> str:
    return ", ".join(cells[index].strip().splitlines()) if index < len(cells) else ""


def _column_widths(natural_widths: list[int], room: int) -> list[int]:
    """Return widths that cut long cells short, but no shorter than it takes for every column to fit."""
    widths = [min(width, _WIDEST_CELL) for width in natural_widths]
    spare = room - sum(widths) - _GAP * (len(widths) - 1)
    for index, natural_width in enumerate(natural_widths):
        extra = max(min(natural_width - widths[index], spare), 0)
        widths[index] += extra
        spare -= extra
    return widths


def _columns_in_sight(widths: list[int], cursor: int, room: int) -> range:
    """Return the columns that fit, from as far left as leaves the cursor's in sight."""
    if sum(widths) + _GAP * (len(widths) - 1) <= room:
        return range(len(widths))

    def fit(start: int, stop: int) -> bool:
        markers = _MARKER_WIDTH * ((start > 0) + (stop < len(widths)))
        return sum(widths[start:stop]) + _GAP * (stop - start - 1) + markers <= room

    start = next((start for start in range(cursor) if fit(start, cursor + 1)), cursor)
    stop = cursor + 1
    while stop < len(widths) and fit(start, stop + 1):
        stop += 1
    return range(start, stop)


def _results(card: Card, width: int) -> list[Line]:
    survey = card.file.survey
    if not survey.results:
        return [] if survey.problem else [[("→ ", "doubt"), (f"no {card.file.amount().removeprefix('0 ')}", "doubt")]]
    lines = []
    for result in survey.results[: card.rows]:
        text, details = describe_result(result)
        lines.append(clip_line([("→ ", "good"), (text, "strong"), (f"  {details}" if details else "", "muted")], width))
    return lines


def _notes(file: InputFile, width: int) -> list[Line]:
    survey = file.survey
    if file.kind == LEFT_OUT:
        has_a_reason = file.is_kind_proposed and survey.problem and not survey.is_undecodable
        return _note("–", "muted", f"It {survey.problem}", width, most_lines=1) if has_a_reason else []
    if file.problem:
        return _note("✗", "bad", _as_sentence(file.problem), width)

    lines = _note("?", "doubt", _explain_proposal(file), width) if file.doubt else []
    for warning in survey.warnings[:1]:
        lines += _note("!", "doubt", _as_sentence(warning), width)
    if survey.unused_sheets:
        lines += _note("–", "muted", f"Sheets that are not read: {some_of(survey.unused_sheets)}", width, most_lines=1)
    return lines


def _explain_proposal(file: InputFile) -> str:
    explanation = f"Proposed. {_as_sentence(str(file.doubt))}"
    return f"{explanation} If letters look wrong, press e." if "encoding" in file.table else explanation


def _as_sentence(problem: str) -> str:
    """Return a problem, which is worded to follow a file's name, as a sentence by itself."""
    problem = _ADVICE_ON_FLAGS.sub("", problem)
    problem = re.sub(r"\(--read-\w+-as ", "(the format ", problem)
    if not problem.startswith("line "):
        return f"It {problem}"
    line, _, rest = problem.partition(": ")
    return f"{line.capitalize()}{' ' if rest.startswith(('is ', 'has ', 'holds ')) else ': '}{rest}"


def _note(symbol: str, role: str, text: str, width: int, most_lines: int = _MOST_NOTE_LINES) -> list[Line]:
    lines = notice(symbol, role, text, width - 1)
    if len(lines) > most_lines:
        lines[most_lines - 1].append(("…", role))
    return lines[:most_lines]
