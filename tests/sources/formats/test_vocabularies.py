"""SKOS, OWL and OBO vocabularies as lists, and the results of SPARQL queries as tables."""

import gzip
import json
import random

import polars as pl
import pyoxigraph
import pytest
from read_back import read_back

from lexcurate import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.vocabularies import triples
from lexcurate.sources.inputs import read_entries, read_types
from lexcurate.storage import external_sort

PREFIXES = """@prefix : <urn:x:> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
"""
SKOS = f"""{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Towns"@en .
:publisher rdfs:label "Survey Office" .
:1 a skos:Concept ; skos:prefLabel "Port Vélin"@en ; skos:altLabel "Velin, <Old> & New"@en-GB .
:2 a skos:Concept ; xl:prefLabel :label2 ; xl:altLabel [ xl:literalForm "Orsa Bay"@en ] .
:3 a skos:Concept ; skos:prefLabel "Gone"@en ; owl:deprecated true .
:label2 a xl:Label ; xl:literalForm "Orsa"@en ; rdfs:label "label of Orsa" .
:1 skos:hiddenLabel "Port Velinn" .
"""
MULTILINGUAL = f"""{PREFIXES}
:1 skos:prefLabel "Velinhafen"@de, "Port Velin"@en ; skos:altLabel "Velin"@de, "PV" .
:2 skos:prefLabel "Orsen"@de .
"""
OBO = r"""format-version: 1.2
date: 31:31:2020 12:00

[Term]
id: X:1
name: 2-{[(oxo)]}ase\, type \"A\" {source="a"} ! a comment
alt_id: X:9
xref: KEGG COMPOUND:70 458
synonym: "the \"first\" ! one" EXACT layperson [Kell and Orsa 2003]
synonym: "enzyme" BROAD []
synonym: "unscoped" []
exact_synonym: "old style" []

[Term]
id: X:2
name: obsolete thing
is_obsolete: true ! since 2020

[Typedef]
id: part_of
name: part of
"""
RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="{}"><s:prefLabel>{}</s:prefLabel></s:Concept></rdf:RDF>"""
RESULTS = [("urn:x 1", 'Port "Vélin"', "en"), ("urn:x:2", "Q7", "en"), ("urn:x:3", "Q42", "")]
RESULTS_TSV = (
    '?item\t?itemLabel\n<urn:x 1>\t"Port \\"V\\u00e9lin\\""@en\n<urn:x:2>\t"Q7"@en\n<urn:x:3>\t"Q42"\n<urn:x:4>\n'
)
BINDINGS = [
    {"item": {"type": "uri", "value": iri}, "itemLabel": {"type": "literal", "value": text, "xml:lang": language}}
    for iri, text, language in RESULTS
]
RESULTS_JSON = json.dumps({"head": {"vars": ["item", "itemLabel"]}, "results": {"bindings": BINDINGS}})
RESULTS_XML = (
    '<?xml version="1.0"?><sparql><head><variable name="item"/><variable name="itemLabel"/></head><results>'
    + "".join(
        f'<result><binding name="item"><uri>{iri}</uri></binding>\n'
        f'<binding name="itemLabel"><literal xml:lang="{language}">{text}</literal></binding></result>'
        for iri, text, language in RESULTS
    )
    + "</results></sparql>"
)


def in_syntax(turtle, ending):
    syntax = pyoxigraph.RdfFormat.from_extension({"owl": "rdf", "xml": "rdf"}.get(ending, ending))
    return pyoxigraph.serialize(pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE), format=syntax)


@pytest.mark.parametrize("ending", ["ttl", "nt", "nq", "trig", "n3", "rdf", "owl", "xml", "jsonld"])
def test_skos_in_every_syntax(make, ending):
    read = read_back(make({f"town.{ending}.gz": gzip.compress(in_syntax(SKOS, ending))}))
    assert read.entries == {"town": ["Port Vélin", "Orsa"]}
    assert read.synonyms == {"Port Vélin": ["Velin, <Old> & New", "Port Velinn"], "Orsa": ["Orsa Bay"]}
    assert read.ids == {"Port Vélin": ["urn:x:1"], "Orsa": ["urn:x:2"]}
    assert "1 term skipped, for being obsolete" in read.warnings and "1 named thing skipped" in read.warnings


def test_owl_with_the_synonyms_of_obo(make):
    ontology = f"""{PREFIXES}
        :o a owl:Ontology ; rdfs:label "Ills" . owl:Thing rdfs:label "Thing" .
        :p a owl:ObjectProperty ; rdfs:label "part of" . :q rdfs:label "has cause" ; rdfs:domain :1 .
        :1 a owl:Class ; rdfs:label "fever" ; obo:id "X:1" ; obo:hasAlternativeId "X:9" ;
           obo:hasExactSynonym "pyrexia" ; obo:hasBroadSynonym "heat" .
        :author <http://xmlns.com/foaf/0.1/name> "Ann Kell" .
        [] a owl:Axiom ; rdfs:label "a source" .
        :2 rdfs:label "ague" ; rdfs:subClassOf obo:ObsoleteClass ."""
    read = read_back(make({"ill.owl": ontology}))
    assert (read.entries, read.synonyms) == ({"ill": ["fever"]}, {"fever": ["pyrexia"]})
    assert read.ids == {"fever": ["X:1", "X:9"]}
    assert "1 synonym skipped" in read.warnings


@pytest.mark.parametrize(
    ("language", "entries", "synonyms", "warning"),
    [
        ("auto", ["Velinhafen", "Orsen"], ["Velin", "PV"], "Only those in 'de' are read"),
        ("fr", ["Velinhafen", "Orsen"], ["Velin", "PV"], "and none in 'fr'"),
        ("en", ["Port Velin", "Orsen"], ["PV"], "1 entry with no name in 'en'"),
        ("none", ["Velinhafen", "Orsen"], ["Port Velin", "Velin", "PV"], ""),
    ],
)
def test_the_language_of_the_labels(make, language, entries, synonyms, warning):
    read = read_back(make({"town.ttl": MULTILINGUAL}), language=language)
    assert (read.entries["town"], read.synonyms[entries[0]]) == (entries, synonyms)
    assert warning in read.warnings if warning else not read.warnings


def test_a_vocabulary_that_spills_gives_the_same(make, monkeypatch):
    lines = [f':{n} xl:prefLabel :l{n} . :l{n} xl:literalForm "n{n}" . :{n} skos:altLabel "s{n}" .' for n in range(60)]
    statements = [f"{part.removesuffix(' .')} ." for line in lines for part in line.split(" . ")]
    random.Random(0).shuffle(statements)
    monkeypatch.setattr(triples, "_TRIPLES_AT_ONCE", 50)
    monkeypatch.setattr(external_sort, "PART_BYTES", 4000)
    read = read_back(make({"a.ttl": [PREFIXES, *statements]}))
    assert read.synonyms == {f"n{n}": [f"s{n}"] for n in range(60)}


def test_xml_has_its_own_encoding_and_small_entities(make):
    prolog = "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE r [<!ENTITY x 'urn:x:'><!-- <!ENTITY -->]>\n"
    read = read_back(make({"a.rdf": (prolog + RDF_XML.format("&x;1", "Vélin")).encode("latin1")}))
    assert read.ids == {"Vélin": ["urn:x:1"]}


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    "laughs.rdf": (f"<!DOCTYPE r [{LAUGHS}]>" + RDF_XML.format("a", "&e9;"), "longer than the limit"),
    "laughs.srx": (f"<!DOCTYPE r [{LAUGHS}]><sparql>&e9;</sparql>", "longer than the limit"),
    "outside.rdf": ('<!DOCTYPE r [<!ENTITY e SYSTEM "b.txt">]>' + RDF_XML.format("a", "&e;"), "is not fetched"),
    "context.jsonld": ('{"@context": "b.jsonld", "name": "a"}', "is not fetched"),
    "cut.rdf": (RDF_XML.format("a", "b").removesuffix("</rdf:RDF>"), "line 2: is not valid XML"),
    "deep.jsonld": ('{"urn:a":' * 5000 + "1" + "}" * 5000, "nested deeper"),
    "deep.ttl": ("<a> <b> " + "<<( <a> <b> " * 50_000 + "1" + " )>>" * 50_000 + " .", "nested deeper"),
    "deep.srx": ("<sparql>" + "<a>" * 5000, "nested deeper"),
    "zero.ttl": (PREFIXES + ':1 skos:prefLabel "a\\u0000" .', "escape for a zero"),
    "half.tsv": ('?a\t?label\n<a>\t"\\ud800"\n', "line 2: has an escape"),
    "functional.owl": ("Prefix(:=<urn:x:>)\nOntology()", "Save it as RDF/XML"),
    "bare.obo": ("[Term]\nname: a\nsynonym: b\n", "line 3: has a synonym that is not in quotes"),
    "ask.srj": ('{"head": {}, "boolean": true}', "has no variables"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_refused(make, name):
    text, problem = REFUSED[name]
    with pytest.raises(LexcurateError, match=f"{name}.*{problem}"):
        read_back(make({name: text}))


def test_obo(make):
    read = read_back(make({"ill.obo": OBO.replace("\n", "\r\n").encode("utf-16")}))
    name = '2-{[(oxo)]}ase, type "A"'
    assert (read.entries, read.ids) == ({"ill": [name]}, {name: ["X:1", "X:9"]})
    assert read.synonyms == {name: ['the "first" ! one', "old style"]}
    assert "1 term skipped" in read.warnings and "2 synonyms skipped" in read.warnings


@pytest.mark.parametrize("settings", [{}, {"entry_column": "?itemLabel"}], ids=["found", "picked"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", RESULTS_TSV),
        ("a.json", RESULTS_JSON),
        ("a.srj", json.dumps({"results": {"bindings": BINDINGS * 500}, "head": {"vars": ["item", "itemLabel"]}})),
        ("a.srx", RESULTS_XML),
        ("a.xml", RESULTS_XML),
    ],
    ids=["tsv", "json", "head last", "srx", "xml"],
)
def test_sparql_results(make, name, text, settings):
    read = read_back(make({name: text}), **settings)
    assert read.ids == {'Port "Vélin"': ["urn:x 1"], "Q7": ["urn:x:2"]}
    assert "item's number in place of its label" in read.warnings


def test_a_result_has_the_synonyms_of_its_first_thing_and_says_that_languages_are_mixed(make):
    rows = ['<urn:1>\t"Orsa"@en\t"Orsa Bay, OB"@en\t"Brask"@en', '<urn:1>\t"Orsen"@de']
    read = read_back(make({"a.tsv": ["?town\t?townLabel\t?townAltLabel\t?landLabel", *rows]}))
    assert (read.entries, read.synonyms) == ({"a": ["Orsa", "Orsen"]}, {"Orsa": ["Orsa Bay", "OB"]})
    assert "several languages" in read.warnings and "unused column: '?landLabel'" in read.warnings


@pytest.mark.parametrize("row", ['"<urn:1>"\t"""Orsa""@en"\t', "<urn:1>\tOrsa@en\tseen"])
def test_a_result_that_has_been_through_a_spreadsheet(make, row):
    assert read_back(make({"a.tsv": ['"?town"\t"?townLabel"\tRemarks', row]})).ids == {"Orsa": ["urn:1"]}


def test_a_plain_download_from_wikidata_loses_its_unlabelled_items(make):
    entity = "http://www.wikidata.org/entity"
    read = read_back(make({"a.csv": ["item,itemLabel", f"{entity}/Q1,Orsa", f"{entity}/Q5,Q5", f"{entity}/Q70,Q7"]}))
    assert read.entries == {"a": ["Orsa", "Q7"]}
    assert "item's number in place of its label" in read.warnings


def test_an_entry_with_a_question_mark_is_no_header(make):
    assert read_back(make({"a.txt": ["?uest", "Orsa"]})).entries == {"a": ["?uest", "Orsa"]}


@pytest.mark.parametrize("ending", ["ttl", "rdf", "nq", "jsonld"])
def test_the_graph_takes_every_syntax_and_names_with_a_slash(make, ending):
    graph = '<http://dbpedia.org/resource/AC/DC> a <urn:x/Band> . <urn:x/1> a <urn:x/Town> ; <urn:x/name> "Vélin" .'
    path = make({f"a.{ending}": in_syntax(graph, ending).decode().encode("latin1")}) / f"a.{ending}"
    types = pl.concat(read_types(path, ReadOptions("windows-1252")))
    assert sorted(types.rows()) == [("AC/DC", "Band"), ("Vélin", "Town")]


RANKING = 'land,list,entry,rank,kept,fit,count,decision,bin,entry_ids\nx,a,b,1,true,1,1,,1,"[""Q1""]"\n'
SAMPLES = {
    "rdf": {"a.ttl": SKOS, "a.rdf": in_syntax(SKOS, "rdf"), "a.jsonld": in_syntax(SKOS, "jsonld")},
    "obo": {"a.obo": OBO},
    "sparql-tsv": {"a.tsv": RESULTS_TSV},
    "sparql-json": {"a.srj": RESULTS_JSON},
    "sparql-xml": {"a.srx": RESULTS_XML},
    "gate": {"a.lst": "a:b=c:id=1\n\n12:30\n", "b.lst": "a\tentry=b%3D\tids=1|%7C\nb\n"},
    "exported-spacy": {"a.jsonl": '{"label": "a", "pattern": "b", "id": "c", "entry": "d", "ids": ["c"]}\n'},
    "spacy": {"a.jsonl": '{"label": "a", "pattern": [{"LOWER": "b"}, {"ORTH": ""}, {"ORTH": "\'"}]}\n'},
    "hotwords": {"a.txt": "A B :2.0 #0.3 @C\n▁D E :1\n"},
    "ranking-csv": {"a.csv": RANKING},
}
MARKS = [b"", b"\n", b"\t", b'"', b"\\", b"<", b">", b"&", b"[", b"{", b",", b"%00", b"\\u0000", b"\\ud800", b"\xff"]


@pytest.mark.parametrize("rounds", [8, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize("format", SAMPLES)
def test_any_damage_gives_entries_or_an_error_that_names_the_file(tmp_path, format, rounds):
    chance = random.Random(format)
    for _ in range(rounds):
        name, sample = chance.choice(list(SAMPLES[format].items()))
        data = bytearray(sample.encode() if isinstance(sample, str) else sample)
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(data) + 1)
            data[start : start + chance.choice([0, 0, 1, 5, 40, 5000])] = chance.choice(MARKS)
        (tmp_path / name).write_bytes(data)
        try:
            for batch in read_entries(tmp_path / name, ReadOptions(read_as=format), whole_rows=True):
                assert batch["entry"].str.contains(r"^[^\x00\n]+$").all(ignore_nulls=False)
        except LexcurateError as error:
            assert name in str(error) and "\n" not in str(error)
