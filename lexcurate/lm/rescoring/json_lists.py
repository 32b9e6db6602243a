"""N-best lists as JSON: an object for each utterance, on a line of its own or in one array."""

import numbers
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lexcurate.lm.rescoring.lists import (
    HYPOTHESES,
    ID,
    REFERENCE,
    TEXT,
    Hypothesis,
    Location,
    NBestList,
    field_named,
    parse_score,
    parse_text,
    score_names,
)
from lexcurate.sources.formats.json_files import JsonCursor

_EXAMPLE = '{"id": "u1", "hypotheses": [{"text": "play jazz", "score": -3.2}]}'


def read_json_lists(path: Path, encoding: str, score_field: str | None) -> list[NBestList]:
    return lists_of_objects(path, _objects(path, encoding), score_field)


def lists_of_objects(path: Path, objects: Iterable[tuple[int | None, Any]], score_field: str | None) -> list[NBestList]:
    """Return the list of each object, which comes with its line. One with no id has its number from 1."""
    lists = []
    for number, (line, fields) in enumerate(objects, 1):
        location = Location(path, line)
        name = field_named(fields, HYPOTHESES, location) if isinstance(fields, Mapping) else None
        if name is None or not isinstance(fields[name], list | tuple):
            raise location.error(f"utterance {number:,} has no list of hypotheses. Give each as {_EXAMPLE}.")

        hypotheses = [_hypothesis(value, score_field, location) for value in fields[name]]
        given_id = _value(fields, ID, location)
        if given_id is None or isinstance(given_id, numbers.Integral):
            given_id = str(number if given_id is None else given_id)
        given_reference = _value(fields, REFERENCE, location)
        reference = None if given_reference is None else parse_text(given_reference, "the reference", location)
        lists.append(NBestList(parse_text(given_id, "the id", location), line, hypotheses, reference))
    return lists


def _objects(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """Yield each value of the file with its line, and each item of a value that is an array."""
    cursor = JsonCursor(path, encoding)
    while first_character := cursor.peek():
        if first_character == "[":
            for _ in cursor.items():
                yield cursor.line, cursor.value()
        else:
            yield cursor.line, cursor.value()


def _hypothesis(value: Any, score_field: str | None, location: Location) -> Hypothesis:
    if isinstance(value, Mapping):
        text = parse_text(_value(value, TEXT, location), 'the "text" of a hypothesis', location)
        score_name = field_named(value, score_names(score_field), location)
        return Hypothesis(text, None if score_name is None else parse_score(value[score_name], location), score_name)
    if isinstance(value, str):
        return Hypothesis(parse_text(value, "a hypothesis", location))
    if isinstance(value, list | tuple) and len(value) == 2:
        text, score = value
        return Hypothesis(parse_text(text, "a hypothesis", location), parse_score(score, location), "score")
    raise location.error(f"a hypothesis is not a string, a pair or an object. Give each utterance as {_EXAMPLE}.")


def _value(fields: Mapping[str, Any], wanted: tuple[str, ...], location: Location) -> Any:
    name = field_named(fields, wanted, location)
    return None if name is None else fields[name]
