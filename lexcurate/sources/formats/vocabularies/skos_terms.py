"""What the terms of SKOS, OWL and the like say about a thing, as the *role* of each triple that matters to a list."""

import polars as pl

from lexcurate.sources.formats.vocabularies.triples import BLANK_NODE

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_GEONAMES = "http://www.geonames.org/ontology#"
_SCHEMA_ORG = ("http://schema.org/", "https://schema.org/")

NAMES = ("preferred", "label", "name")
"""The roles that can give an entry its name, with the best first."""
SYNONYM = "synonym"
INEXACT = "inexact"
"""A synonym that is broader, narrower or only related."""
LABELS = (*NAMES, SYNONYM, INEXACT)
FORM = "form"
"""The text of a label that is a thing of its own, in SKOS-XL."""
ID = "id"
OTHER_ID = "other id"
CONCEPT = "concept"
ONTOLOGY = "ontology"
DEPRECATED = "deprecated"
NO_ENTRY = "no entry"
"""The thing is a part of the vocabulary's own structure, such as a scheme or a property."""

_ROLES_OF_TEXTS = {
    f"{_SKOS}prefLabel": "preferred",
    f"{_RDFS}label": "label",
    **{f"{start}name": "name" for start in (*_SCHEMA_ORG, _GEONAMES, "http://xmlns.com/foaf/0.1/")},
    **{f"{start}alternateName": SYNONYM for start in (*_SCHEMA_ORG, _GEONAMES)},
    f"{_SKOS}altLabel": SYNONYM,
    f"{_SKOS}hiddenLabel": SYNONYM,
    f"{_OBO}hasExactSynonym": SYNONYM,
    **{f"{_OBO}has{scope}Synonym": INEXACT for scope in ("Broad", "Narrow", "Related", "")},
    f"{_SKOS_XL}literalForm": FORM,
    f"{_OBO}id": ID,
    f"{_OBO}hasAlternativeId": OTHER_ID,
}
_ROLES_OF_LINKS = {
    f"{_SKOS_XL}prefLabel": "preferred",
    f"{_SKOS_XL}altLabel": SYNONYM,
    f"{_SKOS_XL}hiddenLabel": SYNONYM,
    **{f"{_RDFS}{name}": NO_ENTRY for name in ("domain", "range", "subPropertyOf")},
    f"{_SKOS}hasTopConcept": NO_ENTRY,
}
_STRUCTURE = (
    f"{_RDF}Property",
    f"{_RDFS}Datatype",
    f"{_SKOS_XL}Label",
    "http://wikiba.se/ontology#Property",
    *(f"{_SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(f"{_OWL}{name}" for name in ("Axiom", "Restriction")),
    *(f"{_OWL}{kind}Property" for kind in ("Object", "Datatype", "Annotation", "Ontology", "Deprecated")),
    *(f"{_OWL}{kind}Property" for kind in ("Functional", "InverseFunctional", "Transitive", "Symmetric")),
)
_ROLES_OF_CLASSES = {
    **dict.fromkeys(_STRUCTURE, NO_ENTRY),
    f"{_SKOS}Concept": CONCEPT,
    f"{_OWL}Ontology": ONTOLOGY,
    f"{_OWL}DeprecatedClass": DEPRECATED,
    f"{_OBO}ObsoleteClass": DEPRECATED,
}


def with_roles(triples: pl.DataFrame) -> pl.DataFrame:
    """Return `thing`, `role`, `value` and `language`, for those of a batch's triples that have a role."""
    relation = pl.col("relation")
    value = pl.col("value")
    is_text = pl.col("language").is_not_null()
    says_deprecated = (relation == f"{_OWL}deprecated") & value.str.to_lowercase().is_in(["true", "1"])
    gives_class = (relation == f"{_RDF}type") | ((relation == f"{_RDFS}subClassOf") & (value == f"{_OBO}ObsoleteClass"))
    role = (
        pl.when(says_deprecated)
        .then(pl.lit(DEPRECATED))
        .when(is_text)
        .then(relation.replace_strict(_ROLES_OF_TEXTS, default=None))
        .when(gives_class)
        .then(value.replace_strict(_ROLES_OF_CLASSES, default=None))
        .otherwise(relation.replace_strict(_ROLES_OF_LINKS, default=None))
    )
    # An ontology often repeats the labels of the standards that it is written in, such as owl:Thing.
    is_standard = pl.any_horizontal(
        pl.col("thing").str.starts_with(start) for start in (_RDF, _RDFS, _OWL, _SKOS, _SKOS_XL, _OBO)
    )
    # A thing with no IRI and only a label is some remark, such as the source of a definition.
    is_remark = pl.col("thing").str.starts_with(BLANK_NODE) & (relation == f"{_RDFS}label")
    rows = triples.filter(~is_standard, ~is_remark).select("thing", role.alias("role"), "value", "language")
    return rows.filter(pl.col("role").is_not_null(), value.str.contains(r"\S"))
