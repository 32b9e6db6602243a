"""The triples of an RDF file in any syntax, through pyoxigraph."""

import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.json_files import LARGEST_JSON, top_keys
from lexcurate.sources.formats.vocabularies.xml_files import DEEPEST_NESTING, PlainXml, root_name
from lexcurate.sources.lines import read_start, read_text

_SYNTAXES = {
    ".nt": "N_TRIPLES",
    ".nq": "N_QUADS",
    ".ttl": "TURTLE",
    ".trig": "TRIG",
    ".n3": "N3",
    ".jsonld": "JSON_LD",
    ".json": "JSON_LD",
}
"""pyoxigraph's name for each syntax, by its ending. Under any other ending, a file is XML or else Turtle."""
RDF_ENDINGS = {*_SYNTAXES, ".rdf", ".rdfs", ".owl", ".skos", ".xml"}
BLANK_NODE = "_:"
"""What stands in front of a thing that has no IRI."""
BASE = "file:///"
"""What stands in front of an IRI that was relative."""
SCHEMA = pl.Schema(dict.fromkeys(("thing", "relation", "value", "language"), pl.String))
"""A literal value has a language, if only an empty one. For any other, the language is null."""

_TRIPLES_AT_ONCE = 100_000
_FUNCTIONAL_OR_MANCHESTER = re.compile(r"(?:Prefix|Ontology)\s*(?:\(|:\s)")
_JSON_TEXT_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_TRIPLE_TERM_BRACKET = re.compile(r"<<\(|\)>>")
_SchemaRow = tuple[str, str, str, str | None]


def is_rdf(path: Path, options: ReadOptions) -> bool:
    """Return whether a file's ending says that it is RDF, or else the start of an XML or JSON file does."""
    if suffix(path) == ".xml":
        return root_name(path) == "RDF"
    if suffix(path) == ".json":
        return "@context" in top_keys(path, options.encoding)
    return suffix(path) in RDF_ENDINGS


def read_triples(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """Yield batches in `SCHEMA`. The graphs of a dataset are read as one."""
    rows = _read_rows(path, encoding)
    while batch := list(itertools.islice(rows, _TRIPLES_AT_ONCE)):
        yield pl.DataFrame(batch, SCHEMA, orient="row")


def _read_rows(path: Path, encoding: str) -> Iterator[_SchemaRow]:
    from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse  # Slow to import.

    syntax_name = _SYNTAXES.get(suffix(path)) or _declared_syntax(path, encoding)
    syntax = getattr(RdfFormat, syntax_name)
    stream = io.BufferedReader(_Utf8Stream(_checked_text(path, encoding, syntax_name)))
    try:
        # Lenient, because public dumps are full of IRIs and language tags that are not quite valid.
        for triple in parse(stream, syntax, base_iri=BASE, lenient=True):
            subject = triple.subject
            if not isinstance(subject, NamedNode | BlankNode):
                continue
            thing = subject.value if isinstance(subject, NamedNode) else BLANK_NODE + subject.value

            value = triple.object
            if isinstance(value, Literal):
                yield thing, triple.predicate.value, value.value, value.language or ""
            elif isinstance(value, NamedNode):
                yield thing, triple.predicate.value, value.value, None
            elif isinstance(value, BlankNode):
                yield thing, triple.predicate.value, BLANK_NODE + value.value, None
    except SyntaxError as error:
        reason = " ".join(error.msg.split())[:300]
        if "remote context" in reason:
            problem = "has its @context in another file, which is not fetched. Put the context in the file itself."
            raise error_at(path, None, problem) from None
        advice = "Correct that line." if error.lineno else "Correct it, or save it again as Turtle."
        raise error_at(path, error.lineno, f"is not valid {syntax.name} ({reason}). {advice}") from None
    except MemoryError:
        raise error_at(path, None, "has a statement that is too long to read. Is a quote left open?") from None


def _declared_syntax(path: Path, encoding: str) -> str:
    """Return the syntax of a file such as an .owl, which may be in any."""
    root = root_name(path)
    is_not_rdf = root == "Ontology"
    if root is None:
        is_not_rdf = any(map(_FUNCTIONAL_OR_MANCHESTER.match, read_start(path, encoding)))
    if is_not_rdf:
        raise error_at(path, None, "is OWL in a syntax that is not RDF. Save it as RDF/XML, Turtle or OBO.")
    return "RDF_XML" if root else "TURTLE"


def _checked_text(path: Path, encoding: str, syntax_name: str) -> Iterator[str]:
    """Yield the text for pyoxigraph, which expands entities without end, and crashes on what is nested very deeply."""
    if syntax_name == "RDF_XML":
        return PlainXml(path, encoding).chunks()
    if syntax_name == "JSON_LD":
        return iter([_checked_json(path, encoding)])
    return _checked_turtle(path, encoding)


def _checked_json(path: Path, encoding: str) -> str:
    """Return the whole text. The parser holds all of it too, as the context may come last."""
    text = ""
    for chunk in read_text(path, encoding):
        text += chunk
        if len(text) > LARGEST_JSON:
            problem = f"is longer than the limit of {LARGEST_JSON:,} characters for JSON-LD. Save it as Turtle."
            raise error_at(path, None, problem)

    depth = 0
    for token in _JSON_TEXT_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        _refuse_deep_nesting(path, depth)
    return text


def _checked_turtle(path: Path, encoding: str) -> Iterator[str]:
    depth = 0
    overlap = ""
    for chunk in read_text(path, encoding):
        text = overlap + chunk
        overlap = text[-2:]  # A bracket may be cut between two chunks.
        if depth or "<<(" in text:
            for bracket in _TRIPLE_TERM_BRACKET.findall(text):
                depth = depth + 1 if bracket == "<<(" else max(depth - 1, 0)
                _refuse_deep_nesting(path, depth)
        yield chunk


def _refuse_deep_nesting(path: Path, depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise error_at(path, None, f"is nested deeper than the limit of {DEEPEST_NESTING}. Flatten it.")


class _Utf8Stream(io.RawIOBase):
    """Chunks of decoded text, as the stream of UTF-8 bytes that the parser wants."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = filter(None, chunks)  # An empty chunk would look like the end of the stream.
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread:
            self._unread = memoryview(next(self._chunks, "").encode())
        size = min(len(buffer), len(self._unread))
        buffer[:size] = self._unread[:size]
        self._unread = self._unread[size:]
        return size
