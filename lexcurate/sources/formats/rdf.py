"""Types from N-Triples or Turtle, where a thing's names and its types are separate triples about one IRI."""

import io
import itertools
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl
import pyoxigraph

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import suffix
from lexcurate.sources.lines import read_text

_TRIPLES_AT_ONCE = 200_000
_SCHEMA = pl.Schema(dict.fromkeys(("thing", "relation", "value", "language"), pl.String))
_NAMING = r"[/#](?:label|prefLabel|altLabel|name|type\.object\.name|common\.topic\.alias)$"
_TYPING = r"(?:rdf-syntax-ns#type|/prop/direct/P31|/type\.object\.type)$"
_OPAQUE = r"^(?:[QPL][0-9]+|[mg]\.[0-9a-z_]+|[0-9]*)$"
_LAST_PART = r"([^/#]*)/?$"


def read_rdf_types(path: Path, encoding: str = "utf-8") -> Iterator[pl.DataFrame]:
    """`subject` and `type`, once for each name of a thing, in any language.

    A thing with no name goes by the end of its IRI, as in DBpedia, unless that is only a number. So does a type.
    """
    with tempfile.TemporaryDirectory() as scratch:
        triples, paths = _triples(path, encoding), list[Path]()
        while rows := list(itertools.islice(triples, _TRIPLES_AT_ONCE)):
            table = pl.DataFrame(rows, _SCHEMA, orient="row")
            paths.append(Path(scratch, f"{len(paths)}.parquet"))
            table.filter(pl.col("relation").str.contains(f"{_NAMING}|{_TYPING}")).write_parquet(paths[-1])
        if paths:
            for batch in _joined(pl.scan_parquet(paths, glob=False)).collect_batches():
                yield _named(batch)


def _joined(triples: pl.LazyFrame) -> pl.LazyFrame:
    is_literal, relation = pl.col("language").is_not_null(), pl.col("relation")
    names = triples.filter(is_literal, relation.str.contains(_NAMING))
    types = triples.filter(~is_literal, relation.str.contains(_TYPING)).select("thing", kind="value")
    plain = names.filter(pl.col("language").is_in(["", "en"]), ~relation.str.contains("(?i)alt|alias"))
    type_names = plain.group_by(kind="thing").agg(type=pl.col("value").min())
    return types.join(names.select("thing", subject="value"), "thing", "left").join(type_names, "kind", "left")


def _named(batch: pl.DataFrame) -> pl.DataFrame:
    nameless = batch.filter(pl.col("subject").is_null())["thing"].unique()
    ends = nameless.str.extract(_LAST_PART)
    guesses = [
        None if re.match(_OPAQUE, end) or iri.startswith("_:") else unquote(end).replace("_", " ")
        for iri, end in zip(nameless, ends, strict=True)
    ]
    guessed = pl.col("thing").replace_strict(nameless, pl.Series(guesses, dtype=pl.String), default=None)
    subject, kind = pl.coalesce("subject", guessed), pl.coalesce("type", pl.col("kind").str.extract(_LAST_PART))
    return batch.select(subject=subject, type=kind).drop_nulls()


def _triples(path: Path, encoding: str) -> Iterator[tuple[str, str, str, str | None]]:
    """A literal has a language, if only an empty one, and an IRI has none."""
    syntax = pyoxigraph.RdfFormat.N_TRIPLES if suffix(path) == ".nt" else pyoxigraph.RdfFormat.TURTLE
    stream = io.BufferedReader(_Utf8(read_text(path, encoding)))
    try:
        # Lenient, because public dumps are full of IRIs and language tags that are not quite valid.
        for triple in pyoxigraph.parse(stream, syntax, base_iri="file:///", lenient=True):
            subject, value = triple.subject, triple.object
            if isinstance(subject, pyoxigraph.Triple) or not isinstance(
                value, pyoxigraph.Literal | pyoxigraph.NamedNode
            ):
                continue
            language = value.language or "" if isinstance(value, pyoxigraph.Literal) else None
            thing = str(subject) if isinstance(subject, pyoxigraph.BlankNode) else subject.value
            yield thing, triple.predicate.value, value.value, language
    except SyntaxError as error:
        raise error_at(path, error.lineno, f"is not valid {syntax.name} ({error.msg}). Correct that line.") from None
    except MemoryError:
        raise error_at(path, None, "has a statement that is too long to read. Is a quote left open?") from None


class _Utf8(io.RawIOBase):
    """Decoded text as the UTF-8 stream that the parser wants."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._left = filter(None, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self._pieces, "").encode())
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size
