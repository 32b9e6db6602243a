"""XML, checked and with its entities kept within limits. Nothing that a document refers to is ever fetched."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import webencodings

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import read_start, read_text

if TYPE_CHECKING:
    from xml.parsers.expat import XMLParserType

LONGEST_ENTITY = 1000
"""In characters. Real entities abbreviate namespaces."""
DEEPEST_NESTING = 200
LONGEST_TEXT = 16 << 20
"""In characters, between two tags."""

_CHUNK_BYTES = 1 << 16
"""Small, as entities may make a chunk many times longer."""
_DECLARED_ENCODING = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)""")
_PROLOG = r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(rf"{_PROLOG}<(?:[\w.-]+:)?(?P<name>[\w.-]+)(?=\s|/?>)", re.DOTALL)
_ENTITY_REFERENCE = re.compile(r"&([^#;&\s]+);")
_BUILT_IN_ENTITIES = ("amp", "lt", "gt", "quot", "apos")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def root_name(path: Path) -> str | None:
    """Return the name of the outermost element without its prefix, or None if the file does not start as XML does."""
    root = _ROOT.match(_start_of(path))
    return root["name"] if root else None


def _start_of(path: Path) -> str:
    # Any bytes can be read in this encoding, and markup is the same in all of them but those with a byte order mark.
    return "\n".join(read_start(path, "windows-1252"))


class XmlReader:
    """Parses a document a chunk at a time. A subclass takes its elements and texts."""

    def __init__(self, path: Path, encoding: str) -> None:
        from xml.parsers import expat

        self.path = path
        self._encoding = encoding
        self._depth = 0
        self._text_length = 0
        self._entity_lengths = dict.fromkeys(_BUILT_IN_ENTITIES, 1)

        self._parser: XMLParserType = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.specified_attributes = True  # A long default would be repeated in every element.
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text
        self._parser.EntityDeclHandler = self._declare_entity
        self._parser.SkippedEntityHandler = self._refuse_outside_entity

    @property
    def line(self) -> int:
        return self._parser.CurrentLineNumber

    def on_start(self, name: str, attributes: dict[str, str]) -> None:
        """Take the start of an element. Its name still has its prefix."""

    def on_end(self, name: str) -> None:
        """Take the end of an element."""

    def on_text(self, text: str) -> None:
        """Take a piece of text, with its entities replaced."""

    def steps(self) -> Iterator[None]:
        """Parse the document, and pause after each chunk, so that the caller can pass on what has been gathered."""
        from xml.parsers import expat

        try:
            for chunk in read_text(self.path, self._declared_encoding() or self._encoding, _CHUNK_BYTES):
                self._parser.Parse(chunk)
                yield
            self._parser.Parse("", True)
            yield
        except expat.ExpatError as error:
            problem = f"is not valid XML ({expat.ErrorString(error.code)})."
            raise error_at(self.path, error.lineno, f"{problem} Correct it, or fetch it again if it is cut.") from None

    def _declared_encoding(self) -> str | None:
        """Return the encoding that the document names, unless it is Unicode, which is named by habit."""
        declared = _DECLARED_ENCODING.match(_start_of(self.path))
        encoding = declared and webencodings.lookup(declared[1])
        return encoding.name if encoding and not encoding.name.startswith("utf") else None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._text_length = 0
        if self._depth > DEEPEST_NESTING:
            raise error_at(self.path, self.line, f"is nested deeper than the limit of {DEEPEST_NESTING}. Flatten it.")
        self.on_start(name, attributes)

    def _end(self, name: str) -> None:
        self._depth -= 1
        self.on_end(name)

    def _text(self, text: str) -> None:
        self._text_length += len(text)
        if self._text_length > LONGEST_TEXT:
            problem = f"has a text that is longer than the limit of {LONGEST_TEXT:,} characters. Remove it."
            raise error_at(self.path, self.line, problem)
        self.on_text(text)

    def _declare_entity(self, name: str, _is_parameter: bool, value: str | None, *_: Any) -> None:
        if value is None:
            self._refuse_outside_entity(name)
            return
        # An entity that is declared further down could be of any length.
        inner = (self._entity_lengths.get(other, LONGEST_ENTITY) for other in _ENTITY_REFERENCE.findall(value))
        self._entity_lengths[name] = len(value) + sum(inner)
        if self._entity_lengths[name] > LONGEST_ENTITY:
            problem = f"has an entity, {name[:40]!r}, that may be longer than the limit of {LONGEST_ENTITY:,}"
            raise error_at(self.path, self.line, f"{problem} characters. Write its text out.")

    def _refuse_outside_entity(self, name: str, *_: Any) -> None:
        problem = f"has an entity, {name[:40]!r}, whose text is in another file, which is not fetched."
        raise error_at(self.path, self.line, f"{problem} Write its text out.")


class PlainXml(XmlReader):
    """Writes a document again with only its elements and texts, for a parser that has no limits of its own."""

    def __init__(self, path: Path, encoding: str) -> None:
        super().__init__(path, encoding)
        self._pieces: list[str] = []

    def chunks(self) -> Iterator[str]:
        for _ in self.steps():
            yield "".join(self._pieces)
            self._pieces.clear()

    def on_start(self, name: str, attributes: dict[str, str]) -> None:
        written = [f' {key}="{value.translate(_ESCAPES)}"' for key, value in attributes.items()]
        self._pieces.append(f"<{name}{''.join(written)}>")

    def on_end(self, name: str) -> None:
        self._pieces.append(f"</{name}>")

    def on_text(self, text: str) -> None:
        self._pieces.append(text.translate(_ESCAPES))
