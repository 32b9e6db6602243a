"""The ways in which slots are marked in a sentence.

Rasa      fly to [NYC](city), [NYC](city:New York), [NYC]{"entity": "city"} or [NYC][{"entity": "city"}, {...}]
MASSIVE   fly to [city : NYC]
MindMeld  fly to {NYC|city} or {NYC|city|destination}, nested or in groups: [{tea|dish} with {milk|option}|dish]
"""

import json
import re
from typing import Any, NamedTuple

from lexcurate.core.display import is_unicode

_RASA = r"""
    \[ (?P<text> [^\[\]]+ ) \]
    (?: \( (?P<label> [^():]+ ) (?: : (?P<value> [^()]* ) )? \)
      | (?P<object> \{ [^{}]* \} )
      | \[ \s* (?P<objects> (?: \{ [^{}]* \} [\s,]* )+ ) \] )
"""
_MASSIVE = r"\[ (?P<massive_label> [^\[\]\s:]+ ) \s:\s (?P<massive_text> [^\[\]]+ ) \]"
RASA_SLOT = re.compile(_RASA, re.VERBOSE)
RASA_OR_MASSIVE_SLOT = re.compile(f"{_RASA} | {_MASSIVE}", re.VERBOSE)
_OBJECT = re.compile(r"\{[^{}]*\}")

MINDMELD_SLOT = re.compile(r"\{[^{}|]+\|[\w.-]+(?:\|[\w.-]+)?\}")
"""An entity with no other inside it. Every marked query has one."""
_MINDMELD_MARK = re.compile(r"[\[{]|\|(?P<label>[^\[\]{}|]+)(?:\|[^\[\]{}|]+)?(?P<closer>[\]}])|[\]}|]")
_OPENER_OF = {"]": "[", "}": "{"}


class Slot(NamedTuple):
    """A labelled span of a text, in characters."""

    start: int
    end: int
    label: str
    """Empty if the markup gives it none that can be read."""
    value: str | None = None
    """The name that the span stands for, if the markup gives one."""


class MarkedText(NamedTuple):
    """A sentence without its markup."""

    text: str
    slots: list[Slot]
    """In reading order. Of slots that overlap, the outermost or the first given comes first."""


def parse_brackets(marked: str, pattern: re.Pattern[str] = RASA_SLOT) -> MarkedText:
    """Take Rasa's markup out of a sentence, or MASSIVE's too. Brackets that are neither stay in the text."""
    pieces = []
    slots = []
    offset = 0
    length = 0
    for match in pattern.finditer(marked):
        before = marked[offset : match.start()]
        text = match["text"] or match["massive_text"]
        start = length + len(before)
        length = start + len(text)
        pieces += [before, text]
        slots += [Slot(start, length, label.strip(), value) for label, value in _labels_and_values(match)]
        offset = match.end()
    return MarkedText("".join([*pieces, marked[offset:]]), slots)


def parse_mindmeld(marked: str) -> MarkedText | None:
    """Take MindMeld's markup out of a query, or return None if it is broken. Groups and roles are dropped."""
    pieces = []
    slots = []
    unclosed: list[tuple[str, int]] = []
    offset = 0
    length = 0
    for mark in _MINDMELD_MARK.finditer(marked):
        pieces.append(marked[offset : mark.start()])
        length += len(pieces[-1])
        offset = mark.end()
        if mark[0] in _OPENER_OF.values():
            unclosed.append((mark[0], length))
            continue

        opener, start = unclosed.pop() if unclosed else ("", 0)
        if opener != _OPENER_OF.get(mark["closer"]):
            return None
        if opener == "{":
            slots.append(Slot(start, length, mark["label"].strip()))
    if unclosed:
        return None

    # An outer entity closes last, so it comes first among those that cover the same text.
    slots.reverse()
    slots.sort(key=lambda slot: (slot.start, -slot.end))
    return MarkedText("".join([*pieces, marked[offset:]]), slots)


def label_and_value(entity: Any) -> tuple[str, str | None]:
    """Return what one of Rasa's objects says, such as {"entity": "city", "value": "New York"}."""
    fields = entity if isinstance(entity, dict) else {}
    return _text_or_none(fields.get("entity")) or "", _text_or_none(fields.get("value"))


def _labels_and_values(match: re.Match[str]) -> list[tuple[str, str | None]]:
    if objects := match["object"] or match["objects"]:
        return [label_and_value(_load(text)) for text in _OBJECT.findall(objects)]
    return [(match["label"] or match["massive_label"], match["value"])]


def _load(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None


def _text_or_none(value: Any) -> str | None:
    """Return None also where an escape has spelled what no text file could hold."""
    return str(value) if isinstance(value, str) and "\0" not in value and is_unicode(value) else None
