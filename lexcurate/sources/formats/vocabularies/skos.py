"""A SKOS or OWL vocabulary as a list: an entry for each thing that has a name, with its synonyms and its IRI as an id.

What a file says of one thing may be anywhere in it. So the triples that matter are first saved to scratch files, and
then sorted by their thing, in bounded memory.
"""

import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format, require_text
from lexcurate.sources.formats.vocabularies import skos_terms as terms
from lexcurate.sources.formats.vocabularies.languages import ANY_LANGUAGE, choose_languages, language_of
from lexcurate.sources.formats.vocabularies.obo import report_terms
from lexcurate.sources.formats.vocabularies.triples import BASE, BLANK_NODE, RDF_ENDINGS, is_rdf, read_triples
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import table_file

_ROLE = pl.col("role")
_IS_NAME = _ROLE.is_in(terms.NAMES)
_IS_LINK = _ROLE.is_in(terms.LABELS) & pl.col("language").is_null()
"""A label of SKOS-XL, whose text is in a triple of its own."""


@dataclass
class _Statements:
    """The triples that have a role, in scratch files, and what is known of them as a whole."""

    folder: Path
    files: list[Path] = field(default_factory=list)
    names: Counter[str] = field(default_factory=Counter)
    """The number of names in each language that any label has."""
    roles: set[str] = field(default_factory=set)

    @property
    def signs_of_a_term(self) -> list[str]:
        """The roles of which a thing needs one to be an entry. A vocabulary also names its authors and publishers."""
        preferred, label, _ = terms.NAMES
        if terms.CONCEPT in self.roles:
            return [terms.CONCEPT, preferred]
        return [preferred, label] if terms.ONTOLOGY in self.roles else list(terms.NAMES)

    def save(self, rows: pl.DataFrame) -> None:
        is_label = _ROLE.is_in(terms.LABELS) & pl.col("language").is_not_null()
        self.names.update(dict(rows.filter(is_label).group_by("language").agg(_IS_NAME.sum()).rows()))
        self.roles.update(rows["role"].unique())
        self.files.append(self.folder / f"{len(self.files)}.parquet")
        with table_file(self.files[-1]) as file:
            rows.write_parquet(file, compression="lz4")

    def read(self) -> Batches:
        for file in list(self.files):
            yield pl.read_parquet(file, glob=False)


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    with tempfile.TemporaryDirectory() as scratch:
        statements = _Statements(Path(scratch))
        for rows in _read_statements(path, options.encoding):
            statements.save(rows)
        for rows in sorted_parts(_keyed_by_label(statements.read()), "key", statements.folder, _with_texts_of_labels):
            statements.save(rows)

        languages = choose_languages(statements.names, options.language, report)
        describe = partial(_describe_things, languages=languages, signs_of_a_term=statements.signs_of_a_term)
        totals: Counter[str] = Counter()
        for things in sorted_parts(_keyed_by_thing(statements.read()), "key", statements.folder, describe):
            entries = things.filter(status="entry")
            totals.update(dict(things["status"].value_counts().rows()))
            totals.update(entries.select(pl.col("inexact", "is_foreign").sum()).row(0, named=True))
            yield entries.select("entry", "synonyms", "ids", line=pl.lit(None, pl.Int64))
    _report_totals(totals, languages[0], report)


def _read_statements(path: Path, encoding: str) -> Batches:
    """Yield the triples that have a role, each with its `order` in the file."""
    count = 0
    for triples in read_triples(path, encoding):
        rows = terms.with_roles(triples)
        require_text(path, None, rows.select(pl.concat_str("thing", "value").str.join("")).item())
        # A long literal may be wrapped, and a line break would split a synonym.
        value = pl.col("value").str.replace_all(r"\s*[\r\n]\s*", " ").str.strip_chars()
        yield rows.with_columns(value, language_of(pl.col("language")), order=pl.int_range(count, count + len(rows)))
        count += len(rows)


def _keyed_by_label(batches: Iterable[pl.DataFrame]) -> Batches:
    """Yield SKOS-XL's two halves, the links to labels and the labels' texts, with a `key` that they share."""
    for batch in batches:
        halves = batch.filter(_IS_LINK | (_ROLE == terms.FORM))
        yield halves.with_columns(key=_key_of(pl.when(_IS_LINK).then("value").otherwise("thing")))


def _with_texts_of_labels(halves: pl.DataFrame) -> pl.DataFrame:
    """Return each link to a label as a plain label."""
    texts = halves.filter(role=terms.FORM).select("value", "language", label="thing")
    links = halves.filter(_ROLE != terms.FORM).select("thing", "role", "order", label="value")
    return links.join(texts, "label").select("thing", "role", "value", "language", "order")


def _keyed_by_thing(batches: Iterable[pl.DataFrame]) -> Batches:
    for batch in batches:
        yield batch.filter(~_IS_LINK).with_columns(key=_key_of(pl.col("thing")))


def _key_of(iri: pl.Expr) -> pl.Expr:
    """Return a number to sort by. It only brings rows together, so it need not be the same in another run."""
    return iri.hash()


def _describe_things(rows: pl.DataFrame, languages: list[str], signs_of_a_term: list[str]) -> pl.DataFrame:
    """Return a row for each thing that has a name, in the file's order, with its `status` and an entry's columns."""
    rows = rows.sort("order", "value")
    names = _best_names(rows, languages)
    is_taken = pl.col("language").is_in(languages)
    is_synonym = (_IS_NAME | (_ROLE == terms.SYNONYM)) & is_taken & (pl.col("value") != pl.col("entry"))
    by_thing = rows.join(names, "thing", maintain_order="left").group_by("thing", maintain_order=True)
    things = by_thing.agg(
        pl.col("entry", "is_foreign").first(),
        roles=_ROLE.unique(),
        synonyms=pl.col("value").filter(is_synonym).unique(maintain_order=True),
        own_ids=pl.col("value").filter(_ROLE == terms.ID),
        other_ids=pl.col("value").filter(_ROLE == terms.OTHER_ID),
        inexact=((_ROLE == terms.INEXACT) & is_taken).sum(),
    )

    def has(role: str) -> pl.Expr:
        return pl.col("roles").list.contains(role)

    status = (
        pl.when(has(terms.NO_ENTRY) | has(terms.ONTOLOGY) | has(terms.FORM))
        .then(pl.lit("structure"))
        .when(has(terms.DEPRECATED))
        .then(pl.lit("deprecated"))
        .when(~pl.any_horizontal(map(has, signs_of_a_term)))
        .then(pl.lit("no term"))
        .otherwise(pl.lit("entry"))
    )
    iri = pl.when(~pl.col("thing").str.starts_with(BLANK_NODE)).then(pl.col("thing").str.strip_prefix(BASE))
    main_ids = pl.when(pl.col("own_ids").list.len() > 0).then(pl.col("own_ids").list.join("\n")).otherwise(iri)
    ids = pl.concat_str(main_ids, pl.col("other_ids").list.join("\n"), separator="\n", ignore_nulls=True)
    return things.select("entry", "inexact", "is_foreign", pl.col("synonyms").list.join("\n"), ids=ids, status=status)


def _best_names(rows: pl.DataFrame, languages: list[str]) -> pl.DataFrame:
    """Return each `thing` with its `entry`, which `is_foreign` if it has no name in the language that is wanted."""
    language = pl.col("language")
    names = rows.filter(_IS_NAME).with_columns(is_foreign=~language.is_in(languages[:2]))
    is_foreign = pl.col("is_foreign")
    best_first = names.sort(
        is_foreign,
        _ROLE.replace_strict(terms.NAMES, range(len(terms.NAMES)), return_dtype=pl.Int8),
        language == ANY_LANGUAGE,
        is_foreign & (language != "en"),
        "order",
        "value",
    )
    best = best_first.unique("thing", keep="first")
    return best.select("thing", entry="value", is_foreign=~language.is_in(languages))


def _report_totals(totals: Counter[str], language: str, report: ReadReport) -> None:
    report_terms(totals["entry"], totals["deprecated"], totals["inexact"], report)
    if totals["no term"]:
        things = counted(totals["no term"], "named thing")
        rule = "In SKOS a term is a concept, and in OWL it has an rdfs:label."
        report.warn(f"has {things} skipped, for being no term of the vocabulary. {rule}")
    if totals["is_foreign"]:
        entries = counted(totals["is_foreign"], "entry", "entries")
        report.warn(f"has {entries} with no name in {language!r}, for which a name in another language is read.")


VOCABULARY = Format("rdf", "RDF vocabulary", RDF_ENDINGS, is_rdf, read_lists=_read_lists, names_lists=False)
