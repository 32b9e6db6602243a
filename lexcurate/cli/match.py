"""The command that tags text with an export."""

import json
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from lexcurate.cli.output import warn
from lexcurate.core.display import printable
from lexcurate.core.setting_values import parse_setting

if TYPE_CHECKING:
    from lexcurate.matching.matcher import Match

_STDIN = Path("-")


def match(
    lexicon_dir: Annotated[Path, Parameter(help="The folder of an export, in any format.")],
    file: Annotated[Path, Parameter(help="The text to tag. Default: stdin.", allow_leading_hyphen=True)] = _STDIN,
    /,
    *,
    encoding: Annotated[str, Parameter(help="Of text with no byte order mark. Default: utf-8.")] = "utf-8",
    as_json: Annotated[bool, Parameter(name="--json", help="Print one JSON object for each line.")] = False,
) -> None:
    """Tag each line of a file, or of stdin, with the entries of an export."""
    encoding = parse_setting("encoding", encoding)
    from lexcurate.matching.line_stream import stream_lines
    from lexcurate.matching.matcher import Matcher

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        matcher = Matcher(lexicon_dir)
    warn([str(warning.message) for warning in caught])

    show = _as_json if as_json else _as_text
    for lines in stream_lines(None if file == _STDIN else file, encoding):
        sys.stdout.writelines(map(show, lines, matcher.match_many(lines)))
        sys.stdout.flush()  # The writer of a pipe may wait for these answers before it sends more.


def _as_json(text: str, matches: list["Match"]) -> str:
    return json.dumps({"text": text, "matches": [match._asdict() for match in matches]}) + "\n"


def _as_text(text: str, matches: list["Match"]) -> str:
    """Return the line, and below it an indented line for each match."""
    lines = [text]
    for match in matches:
        ids = f" [{', '.join(match.ids)}]" if match.ids else ""
        lines.append(f"  {match.start}-{match.end} {text[match.start : match.end]} -> {match.list}: {match.entry}{ids}")
    return "".join(f"{printable(line)}\n" for line in lines)
