"""Types from RDF, as Wikidata, DBpedia and Freebase write it."""

import gzip

import polars as pl
import pytest

from lexcurate import LexcurateError
from lexcurate.sources.formats.vocabularies.rdf import read_rdf_types

WIKIDATA = """@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
wd:Q1 wdt:P31 wd:Q9 ; rdfs:label "Velin"@en, "Vélin"@fr ; wdt:P17 wd:Q3 .
wd:Q2 wdt:P31 wd:Q9 .
wd:Q9 rdfs:label "city"@en, "ville"@fr .
"""
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
DBPEDIA = f"<http://dbpedia.org/resource/Port_V%C3%A9lin> {TYPE} <http://dbpedia.org/ontology/City> .\n"
NS = "http://rdf.freebase.com/ns"
FREEBASE = (
    f'<{NS}/m.01>\t<{NS}/type.object.type>\t<{NS}/film.film>\t.\n<{NS}/m.01>\t<{NS}/type.object.name>\t"007"@en\t.\n'
)


@pytest.mark.parametrize(
    ("name", "data", "types"),
    [
        ("a.TTL", WIKIDATA.encode("utf-8-sig"), [("Velin", "city"), ("Vélin", "city")]),
        ("a.nt", DBPEDIA.encode(), [("Port Vélin", "City")]),
        ("a.nt.gz", gzip.compress(FREEBASE.encode(), mtime=0), [("007", "film.film")]),
    ],
)
def test_names_are_joined_to_types(tmp_path, name, data, types):
    (tmp_path / name).write_bytes(data)
    assert sorted(pl.concat(read_rdf_types(tmp_path / name)).rows()) == types


@pytest.mark.parametrize(("tail", "problem"), [(b"<a> oops\n", "line 2: is not valid"), (b"\xff\n", "is not UTF-8")])
def test_a_broken_file_is_reported(tmp_path, tail, problem):
    (tmp_path / "a.nt").write_bytes(DBPEDIA.encode() + tail)
    with pytest.raises(LexcurateError, match=problem):
        list(read_rdf_types(tmp_path / "a.nt"))
