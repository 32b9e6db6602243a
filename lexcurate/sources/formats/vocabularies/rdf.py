"""Types from RDF, where a thing's names and its types are separate triples about one IRI."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from lexcurate.sources.formats.vocabularies.triples import BLANK_NODE, read_triples
from lexcurate.storage.files import table_file

_NAME_RELATION = r"[/#](?:label|prefLabel|altLabel|name|type\.object\.name|common\.topic\.alias)$"
_ALIAS_RELATION = "(?i)alt|alias"
_TYPE_RELATION = r"(?:rdf-syntax-ns#type|/prop/direct/P31|/type\.object\.type)$"
_END_OF_IRI = r"([^/#]*)/?$"
_NAME_IN_IRI = r"^https?://[^/]*(?:dbpedia\.org/resource|wikipedia\.org/wiki|yago-knowledge\.org/resource)/(.+)$"
"""These sites name a thing after its article, so all the rest is the name, as in AC/DC and Face/Off."""
_OPAQUE_ID = r"^(?:[QPL][0-9]+|[mg]\.[0-9a-z_]+|[0-9]*)$"
"""The end of an IRI that is no name: Wikidata's Q42, Freebase's m.02mjmr, or a number."""


def read_rdf_types(path: Path, encoding: str = "utf-8") -> Iterator[pl.DataFrame]:
    """Yield batches of `subject` and `type`, with a row for each name of a thing, in any language.

    A thing or a type with no name goes by the end of its IRI, as in DBpedia. A thing is left out if that is only an id.
    """
    with tempfile.TemporaryDirectory() as scratch:
        parts = _save_names_and_types(read_triples(path, encoding), Path(scratch))
        if not parts:
            return
        for batch in _join_names_to_types(pl.scan_parquet(parts, glob=False)).collect_batches():
            yield _fill_names_from_iris(batch)


def _save_names_and_types(triples: Iterator[pl.DataFrame], folder: Path) -> list[Path]:
    """Write the triples that name or type a thing to Parquet files, as a dump may not fit in memory."""
    is_wanted = pl.col("relation").str.contains(f"{_NAME_RELATION}|{_TYPE_RELATION}")
    parts: list[Path] = []
    for batch in triples:
        part = folder / f"{len(parts)}.parquet"
        with table_file(part) as file:
            batch.filter(is_wanted).write_parquet(file)
        parts.append(part)
    return parts


def _join_names_to_types(triples: pl.LazyFrame) -> pl.LazyFrame:
    """Return the IRIs `thing` and `type_iri`, with their names `subject` and `type`, which may be null."""
    is_literal = pl.col("language").is_not_null()
    relation = pl.col("relation")
    names = triples.filter(is_literal, relation.str.contains(_NAME_RELATION))
    is_iri = ~is_literal & ~pl.col("value").str.starts_with(BLANK_NODE)
    types = triples.filter(is_iri, relation.str.contains(_TYPE_RELATION)).select("thing", type_iri="value")

    # A thing counts under every name, but a type needs just one.
    english_labels = names.filter(pl.col("language").is_in(["", "en"]), ~relation.str.contains(_ALIAS_RELATION))
    type_names = english_labels.group_by(type_iri="thing").agg(type=pl.col("value").min())
    thing_names = names.select("thing", subject="value")
    return types.join(thing_names, "thing", "left").join(type_names, "type_iri", "left")


def _fill_names_from_iris(batch: pl.DataFrame) -> pl.DataFrame:
    nameless = batch.filter(pl.col("subject").is_null())["thing"].unique()
    iri_ends = nameless.str.extract(_NAME_IN_IRI).fill_null(nameless.str.extract(_END_OF_IRI))
    names = pl.Series(list(map(_name_in_iri, nameless, iri_ends)), dtype=pl.String)

    subject_from_iri = pl.col("thing").replace_strict(nameless, names, default=None)
    type_from_iri = pl.col("type_iri").str.extract(_END_OF_IRI)
    filled = batch.select(subject=pl.coalesce("subject", subject_from_iri), type=pl.coalesce("type", type_from_iri))
    return filled.drop_nulls()


def _name_in_iri(iri: str, iri_end: str) -> str | None:
    is_blank_node = iri.startswith(BLANK_NODE)
    if is_blank_node or re.match(_OPAQUE_ID, iri_end):
        return None
    return unquote(iri_end).replace("_", " ")
