"""JSON documents, with every number kept as the text that was typed.

The standard library does the parsing. ijson would stream too, but it gives `1E+3` for `1e3`, and no line numbers.
"""

import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.lines import BYTE_ORDER_MARK, read_text

LARGEST_JSON = 100_000_000
"""In characters, of a document that is loaded whole, or of one row of a document that is streamed."""

DEEPEST_JSON = 200
"""The most arrays and objects that a value may have inside each other."""
_START_CHARACTERS = 1 << 16
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{},]')
_CLOSERS = {"[": "]", "{": "}"}
_NOT_SPACE = re.compile(rf"[^ \t\n{BYTE_ORDER_MARK}]")
"""Files that were joined end to end keep their byte order marks."""
_LONGEST_TOKEN = 16
"""This close to the end of a chunk, a number, a word such as `false` or an escape may go on in the next."""


class Number(str):
    """A number that is left as text, so that `1e3` is not turned into `1000.0`."""


def _parse_constant(word: str) -> Number | None:
    """Take NaN for null, as it is what Python saves for an empty cell of pandas'."""
    return None if word == "NaN" else Number(word)


class _ShallowDecoder(json.JSONDecoder):
    """Raises `RecursionError` past `DEEPEST_JSON` levels. Newer Pythons parse far deeper than our code can descend."""

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        value, end = super().raw_decode(s, idx)
        if s.count("[", idx, end) + s.count("{", idx, end) > DEEPEST_JSON and _is_too_deep(value):
            raise RecursionError
        return value, end


def _is_too_deep(value: Any) -> bool:
    containers = [value] if isinstance(value, dict | list) else []
    for _ in range(DEEPEST_JSON):
        children = (container.values() if isinstance(container, dict) else container for container in containers)
        containers = [child for of_one in children for child in of_one if isinstance(child, (dict, list))]
    return bool(containers)


DECODER = _ShallowDecoder(parse_int=Number, parse_float=Number, parse_constant=_parse_constant)


def top_keys(path: Path, encoding: str) -> set[str]:
    """Return the keys of the outermost object that are in the file's start. A file that has no object has none."""
    start = document_start(path, encoding)
    return set(start) if isinstance(start, dict) else set()


def document_start(path: Path, encoding: str) -> Any:
    """Return as much of the document as is in the file's start, or None if that is not JSON.

    The arrays and objects that are still open there are cut short. The result is shared, and must not be changed.
    """
    text = ""
    for chunk in read_text(path, encoding, _START_CHARACTERS):
        text += chunk
        if len(text) >= _START_CHARACTERS:
            break
    return _parse_start(text.lstrip())


def load_json(path: Path, encoding: str) -> Any:
    """Return the file's one document. A number is a `Number`, which is a text."""
    cursor = JsonCursor(path, encoding)
    document = cursor.value()
    cursor.require_end()
    return document


@functools.lru_cache(maxsize=1)  # One format after another asks about the same file.
def _parse_start(text: str) -> Any:
    try:
        return DECODER.raw_decode(text)[0]
    except (ValueError, RecursionError):
        pass

    closers: list[str] = []
    end = 0
    for token in _TOKEN.finditer(text):
        if token[0] in _CLOSERS:
            closers.append(_CLOSERS[token[0]])
        elif token[0] in _CLOSERS.values():
            del closers[-1:]
        if not token[0].startswith('"'):
            end = token.start() if token[0] == "," else token.end()
    try:
        return DECODER.raw_decode(text[:end] + "".join(reversed(closers)))[0]
    except (ValueError, RecursionError):
        return None


class JsonCursor:
    """A place in a file of JSON values, which moves forward, and holds only the value that is being read."""

    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self._chunks = read_text(path, encoding)
        self._text = ""
        self._offset = 0
        self._line = 1
        self._counted = 0
        """The offset that `_line` is the line of."""

    @property
    def line(self) -> int:
        """The line that the next value starts on."""
        self.peek()
        return self._line_at(self._offset)

    def peek(self) -> str:
        """Return the first character of the next value, or "" at the end of the file."""
        while not (found := _NOT_SPACE.search(self._text, self._offset)):
            self._offset = len(self._text)
            if not self._read_more():
                return ""
        self._offset = found.start()
        return found[0]

    def value(self) -> Any:
        """Return the next value, whole."""
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._offset)
            except json.JSONDecodeError as error:
                may_go_on = error.pos > len(self._text) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
                if not (may_go_on and self._read_more()):
                    raise self._invalid(error.pos, error.msg.removesuffix(" at").removesuffix(" starting")) from None
            except RecursionError:
                raise error_at(self.path, self.line, "has a value that is nested too deeply. Remove it.") from None
            else:
                may_go_on = isinstance(value, Number) and end > len(self._text) - _LONGEST_TOKEN
                if not (may_go_on and self._read_more()):
                    self._offset = end
                    return value

    def items(self) -> Iterator[None]:
        """Enter the array or the object that is next, and stop before each item, which the caller must read."""
        closer = _CLOSERS[self.peek()]
        self._offset += 1
        if self.peek() == closer:
            self._offset += 1
            return
        yield
        while self._take("," + closer) == ",":
            yield

    def members(self) -> Iterator[str]:
        """Enter the object that is next, and yield each key. The caller must read its value."""
        for _ in self.items():
            if self.peek() != '"':
                raise self._invalid(self._offset, "Expecting a key in double quotes")
            key = self.value()
            self._take(":")
            yield key

    def require_end(self) -> None:
        """Raise an error if the file goes on."""
        if self.peek():
            raise error_at(self.path, self.line, "goes on after the end of its document. Put each in its own file.")

    def _take(self, marks: str) -> str:
        mark = self.peek()
        if not mark or mark not in marks:
            raise self._invalid(self._offset, f"Expecting {' or '.join(map(repr, marks))}")
        self._offset += 1
        return mark

    def _read_more(self) -> bool:
        """Double the unread text, so that a long value is parsed only a few times. Return False if there is no more."""
        unread = len(self._text) - self._offset
        if unread > LARGEST_JSON:
            problem = f"has a value that is longer than the limit of {LARGEST_JSON:,} characters. Split it."
            raise error_at(self.path, self._line_at(self._offset), problem)

        chunks = []
        added = 0
        while added <= min(unread, LARGEST_JSON - unread) and (chunk := next(self._chunks, None)) is not None:
            chunks.append(chunk)
            added += len(chunk)
        if added:
            self._line_at(self._offset)
            self._text = "".join([self._text[self._offset :], *chunks])
            self._offset = self._counted = 0
        return added > 0

    def _line_at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._counted, offset)
        self._counted = offset
        return self._line

    def _invalid(self, offset: int, reason: str) -> LexcurateError:
        found = self._text[offset : offset + 20].partition("\n")[0]
        place = f"at {found!r}" if offset < len(self._text) else "at the end of the file, which may be cut short"
        advice = "JSON has double quotes, no comments, and no comma after a last item."
        return error_at(self.path, self._line_at(offset), f"is not valid JSON: {reason}, {place}. {advice}")
