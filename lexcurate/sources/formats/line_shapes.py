"""What else a file of plain lines could be, going by some of them. Plain lines declare nothing, so this is checked.

A reading that is as likely as plain lines is a refusal that shows both. A less likely one is a warning.
"""

import html
import re

from lexcurate.core.errors import UnclearInput, unclear_at
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import ColumnFinder, quoted
from lexcurate.sources.tables.roles import LIST

COUNT_FIRST = r"^\s*(?P<count>[0-9]+)(?:[ \t]+|[,;|]\s*)(?P<text>\S.*)$"
COUNT_LAST = r"^(?P<text>.*?\S)\s*[ \t,;|:=]\s*\(?(?P<count>[0-9]+)\)?\s*$"

_LONGEST_LINE_TESTED = 300
_START_OF_A_DOCUMENT = re.compile(r"""[\[{]$|\[\s*[{"].*[,:]|\{\s*".*":|<\?xml |@prefix |format-version:""")
_MARKUP = re.compile(r"""["<>:\[\]{}]|[,;]$""")
_OBJECT = re.compile(r"""\{\s*["'][^"']*["']\s*:""")
_SEPARATORS = re.compile(r"\|(?! )|;(?! )|\",\"|::")
"""In prose, a space follows these marks."""
_COMMA = re.compile(r",(?! |[0-9]{3}\b)")
_SET_OFF_COUNT = re.compile(r"[^,;|]*[^\W\d][^,;|]*?(?:[,;|]|(?<![0-9])[:=])[0-9]+|[0-9]+[,;|][^\W\d][^,;|]*")
"""A number and a text with only a separator between them, as in `Oslo,120`, but not `John 3:16`."""
_THOUSANDS = re.compile(r"[0-9],[0-9]{3}$")
_BOOST = re.compile(r"\S :-?[0-9]+(?:\.[0-9]+)?(?: [#@]\S+)*$")
_YEARS = range(1800, 2100)
_CLEAR_FALLS = ((2, 100), (3, 20), (6, 0))
"""Falling numbers are taken for counts in this many lines, if the first is at least this large. Sequels are not so."""
_LESSER_SHAPES = {
    r"\]\([^\s()]+\)|\[\w+ : |^__label__": "labels, which are read as part of the text",
    r"\s(?:O|[BI]-\w+)$": "a token and its tag, as in labelled text",
    r"^\S+ [0-9]+ [a-z]{1,4}$": "a word, a number and a tag, which are all read as one text",
}
"""What a warning says that lines have, by a pattern that most of them match."""


def are_in_doubt(lines: list[str], finder: ColumnFinder) -> bool:
    """Return whether `check_plain_lines` has anything to say of some lines."""
    report = ReadReport()
    try:
        check_plain_lines(lines, finder, report)
    except UnclearInput:
        return True
    return bool(report.warnings)


def check_plain_lines(lines: list[str], finder: ColumnFinder, report: ReadReport) -> None:
    """Raise an error or warn, if some lines, the file's first among them, may not be one item each."""
    lines = [shortened(text.strip()) for text in lines]
    if not lines:
        return
    flag = f"--read-{finder.kind.name}-as"
    _refuse_document(lines, finder, flag)
    if len(lines) > 1:
        _check_counts(lines, finder, report, flag)
        _refuse_table(lines, finder, flag)

    advice = f"If that is meant, pass {flag} lines."
    for pattern, shape in _LESSER_SHAPES.items():
        if _is_most([bool(re.search(pattern, text)) for text in lines]):
            report.warn(f"has lines such as {quoted(lines[0])}, with {shape}. {advice}")
    if finder.kind is LIST and (boosted := next(filter(_BOOST.search, lines), None)):
        report.warn(f"has {quoted(boosted)}, which is read as one entry. If it ends in a boost, pass {flag} hotwords.")
    if finder.is_header(lines[:1]):
        report.warn(f"starts with {quoted(lines[0])}, which is read like any line. If it is a header, pass {flag} csv.")


def shortened(text: str) -> str:
    """Return a long line without its middle, as only its ends tell its shape."""
    half = _LONGEST_LINE_TESTED // 2
    return text if len(text) <= _LONGEST_LINE_TESTED else text[:half] + text[-half:]


def _refuse_document(lines: list[str], finder: ColumnFinder, flag: str) -> None:
    if _START_OF_A_DOCUMENT.match(lines[0]) and _is_most([bool(_MARKUP.search(text)) for text in lines]):
        problem = f"starts with {quoted(lines[0])}, as JSON, XML or a vocabulary does. If so, give it that ending."
    elif _is_most([bool(_OBJECT.search(text)) for text in lines]):
        problem = (
            "has objects on most lines, whose keys would be read as text. Save those alone, as JSON, in a .jsonl file."
        )
    else:
        return
    raise unclear_at(finder.path, None, f"{problem} If each line is an item, pass {flag} lines.")


def _check_counts(lines: list[str], finder: ColumnFinder, report: ReadReport, flag: str) -> None:
    for pattern in (COUNT_LAST, COUNT_FIRST):
        has_header = len(lines) > 2 and not re.match(pattern, lines[0])
        rows = lines[1:] if has_header else lines
        matches = [match for text in rows if (match := re.match(pattern, text))]
        if len(matches) < len(rows):
            continue

        readings = f"{rows[0]!r} is either one item, or {matches[0]['text']!r} with the count {matches[0]['count']}."
        advice = f"Pass {flag} lines for the first, or {flag} counted for the second."
        are_set_off = all(_SET_OFF_COUNT.fullmatch(text) and not _THOUSANDS.search(text) for text in rows)
        numbers = [int(match["count"]) for match in matches]
        # "Room 1, Room 2" and "Up (2009), Heat (1995)" are names.
        are_years = _is_most([number in _YEARS for number in numbers])
        could_be_counts = len({match["text"] for match in matches}) == len(rows) and not are_years
        if are_set_off or (could_be_counts and _fall_clearly(numbers)):
            raise unclear_at(finder.path, None, f"has a number on each line: {readings} {advice}")
        if could_be_counts and not has_header and not any(map(_THOUSANDS.search, rows)):
            report.warn(f"has a number on each line, and is read as plain lines: {readings} {advice}")
            return


def _fall_clearly(numbers: list[int]) -> bool:
    are_falling = numbers == sorted(numbers, reverse=True) and numbers[0] > numbers[-1]
    return are_falling and any(len(numbers) >= fewest and numbers[0] >= least for fewest, least in _CLEAR_FALLS)


def _refuse_table(lines: list[str], finder: ColumnFinder, flag: str) -> None:
    """One comma is common in a name, so it takes two on each line to look like a table."""
    with_separators = [text for text in lines if _SEPARATORS.search(html.unescape(text))]
    commas = {len(_COMMA.findall(text)) for text in lines}
    if 2 * len(with_separators) > len(lines) or (len(commas) == 1 and min(commas) > 1):
        readings = f"{(with_separators or lines)[0][:60]!r} is either one item, or a row of cells."
        advice = f"Pass {flag} lines for the first, or {flag} csv for the second."
        raise unclear_at(finder.path, None, f"has separators on most lines: {readings} {advice}")


def _is_most(matches: list[bool]) -> bool:
    return 2 * sum(matches) > len(matches)
