"""YAML documents, with every value kept as text.

Values are built from the events of libyaml's parser. That is faster than PyYAML's loaders, it streams, and it lets
nesting and aliases be limited before they use up the stack or the memory.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import read_text

LARGEST_YAML = 100_000_000
"""In characters."""
DEEPEST_YAML = 100
MOST_REPEATED = 10_000_000
"""How many characters a file's aliases may stand for in all."""

_CHARACTERS_PER_NODE = 10
"""What a value counts for besides its text, so that empty ones cannot be repeated without end."""
_TOP_KEY = re.compile(r"""\n["']?(\w+)["']?[ \t]*:(?=\s)""")
_START_OF_A_SEQUENCE = re.compile(r"(?:\s|#.*|---)*+-\s")
_LONGEST_KEY = 200
_MOST_KEYS = 10_000
_TEXT = '"'
_MARKS = {
    "ScalarEvent": _TEXT,
    "SequenceStartEvent": "[",
    "SequenceEndEvent": "]",
    "MappingStartEvent": "{",
    "MappingEndEvent": "}",
    "AliasEvent": "*",
}

_Token = tuple[str, str, int]
"""The character that JSON would have there, the text of a scalar, and the line."""


def top_keys(path: Path, encoding: str) -> set[str]:
    """Return the keys that start a line, by which a document says what it is, without the cost of parsing it."""
    keys: set[str] = set()
    text = "\n"
    for number, chunk in enumerate(read_text(path, encoding)):
        if (number == 0 and _START_OF_A_SEQUENCE.match(chunk)) or len(keys) > _MOST_KEYS:
            return keys
        text = text[-_LONGEST_KEY:] + chunk
        keys.update(_TOP_KEY.findall(text))
    return keys.union(_TOP_KEY.findall(text[-_LONGEST_KEY:] + "\n"))


def load_yaml(path: Path, encoding: str, largest: float | None = None) -> Any:
    """Return the file's one document as texts, lists and dicts, or None if it is empty.

    `largest` takes the place of `LARGEST_YAML`, for an export.
    """
    cursor = YamlCursor(path, encoding, largest)
    document = cursor.value() if cursor.peek() else None
    cursor.require_end()
    return document


def read_documents(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """Yield the first line and the contents of each of the file's documents that is not empty."""
    cursor = YamlCursor(path, encoding)
    while cursor.peek():
        yield cursor.line, cursor.value()


class YamlCursor:
    """A place in a file of YAML documents. It moves as a `JsonCursor` does."""

    def __init__(self, path: Path, encoding: str, largest: float | None = None) -> None:
        self.path = path
        self.line = 1
        self._tokens = _read_tokens(path, _TextFile(path, encoding, largest or LARGEST_YAML))
        self._mark = ""
        self._text = ""
        self._advance()

    def peek(self) -> str:
        """Return the first character that the next value would have in JSON, or "" at the end of the file."""
        return self._mark

    def value(self) -> Any:
        """Return the next value, whole."""
        if self._mark == "[":
            return [self.value() for _ in self.items()]
        if self._mark != "{":
            return self._advance()

        fields = {key: self.value() for key in self.members()}
        if isinstance(fields.get("<<"), dict | list):
            merged = fields.pop("<<")
            for defaults in merged if isinstance(merged, list) else [merged]:
                fields = defaults | fields if isinstance(defaults, dict) else fields
        return fields

    def items(self) -> Iterator[None]:
        """Enter the sequence or the mapping that is next, and stop before each item, which the caller must read."""
        self._advance()
        while self._mark not in "]}":
            yield
        self._advance()

    def members(self) -> Iterator[str]:
        """Enter the mapping that is next, and yield each key. The caller must read its value."""
        for _ in self.items():
            if self._mark != _TEXT:
                raise error_at(self.path, self.line, "has a key in brackets or braces. Put quotes around it.")
            yield self._advance()

    def require_end(self) -> None:
        """Raise an error if the file goes on."""
        if self._mark:
            raise error_at(self.path, self.line, "has a second document. Put each in its own file.")

    def _advance(self) -> str:
        text = self._text
        self._mark, self._text, self.line = next(self._tokens, ("", "", self.line))
        return text


def _read_tokens(path: Path, file: "_TextFile") -> Iterator[_Token]:
    """Yield the tokens of every document, with each alias replaced by the tokens that it stands for."""
    anchors = _Anchors(path)
    depth = 0
    for event in _read_events(path, file):
        mark = _MARKS.get(type(event).__name__)
        if mark is None:
            continue
        line = event.start_mark.line + 1
        if mark == "*":
            yield from anchors.repeat(event.anchor, depth, line)
            continue

        token = (mark, event.value if mark == _TEXT else "", line)
        if mark not in "]}" and event.anchor:
            anchors.open(event.anchor, depth)
        if mark != _TEXT:
            depth = _depth_after(path, mark, depth, line)
        if anchors.unfinished:
            anchors.record(token, depth)
        is_empty_document = depth == 0 and mark == _TEXT and not event.value
        if not is_empty_document:
            yield token


def _depth_after(path: Path, mark: str, depth: int, line: int) -> int:
    depth += (mark in "[{") - (mark in "]}")
    if depth > DEEPEST_YAML:
        raise error_at(path, line, f"is nested more deeply than the limit of {DEEPEST_YAML} levels. Remove that part.")
    return depth


class _Anchors:
    """The tokens of the values that aliases may repeat."""

    def __init__(self, path: Path) -> None:
        self.unfinished: list[tuple[str, int, int]] = []
        """The name, the depth and the first token of each anchor whose value has not yet ended."""
        self._path = path
        self._tokens: list[_Token] = []
        self._spans: dict[str, slice] = {}
        self._repeated = 0

    def open(self, name: str, depth: int) -> None:
        self.unfinished.append((name, depth, len(self._tokens)))

    def record(self, token: _Token, depth_after: int) -> None:
        self._tokens.append(token)
        name, depth, start = self.unfinished[-1]
        if depth == depth_after:
            self._spans[name] = slice(start, len(self._tokens))
            self.unfinished.pop()

    def repeat(self, name: str, depth: int, line: int) -> list[_Token]:
        if name not in self._spans:
            problem = f"has the alias *{name[:40]}, and no such value above it. If it is text, put quotes around it."
            raise error_at(self._path, line, problem)

        tokens = self._tokens[self._spans[name]]
        for mark, text, _ in tokens:
            depth = _depth_after(self._path, mark, depth, line)
            self._repeated += len(text) + _CHARACTERS_PER_NODE
        if self._repeated > MOST_REPEATED:
            problem = f"has aliases that repeat more than the limit of {MOST_REPEATED:,} characters. Use fewer."
            raise error_at(self._path, line, problem)
        if self.unfinished:
            self._tokens += tokens
        return tokens


def _read_events(path: Path, file: "_TextFile") -> Iterator[Any]:
    import yaml  # Slow to import.

    try:
        yield from yaml.parse(file, yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        advice = "Check the indentation, and put quotes around a text with punctuation."
        raise error_at(path, line, f"is not valid YAML: {error.problem}. {advice}") from None
    except (yaml.YAMLError, ValueError) as error:  # A tag may hold escaped bytes that are not UTF-8.
        reason = str(error).partition("\n")[0]
        raise error_at(path, None, f"is not valid YAML: {reason}. Remove that character.") from None


class _TextFile:
    """A file's decoded text, as the parser asks for it."""

    def __init__(self, path: Path, encoding: str, largest: float) -> None:
        self._path = path
        self._largest = largest
        self._chunks = filter(None, read_text(path, encoding))
        self._length = 0

    def read(self, size: int = -1) -> str:
        """Return the next chunk. The parser keeps whatever is over `size`."""
        chunk = next(self._chunks, "")
        self._length += len(chunk)
        if self._length > self._largest:
            raise error_at(self._path, None, f"is longer than the limit of {self._largest:,} characters. Split it.")
        return chunk
