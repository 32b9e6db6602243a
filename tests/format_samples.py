"""A small valid file in every format that is read, with as many of the format's features as fit."""

import gzip
import io
import json
from datetime import datetime
from typing import NamedTuple

import polars as pl
import pyoxigraph
import xlsxwriter


class Sample(NamedTuple):
    format: str
    """Its name in the registry."""
    name: str
    content: object
    """Text, bytes, or a value that is saved as JSON."""
    kinds: str = "lists"
    """The kinds of input that it can be, with spaces between them."""
    beside: tuple[tuple[str, str], ...] = ()
    """The name and the text of each file that must be next to it."""
    needs_setting: bool = False

    @property
    def data(self):
        if isinstance(self.content, bytes):
            return self.content
        return (self.content if isinstance(self.content, str) else json.dumps(self.content)).encode()


def workbook(**sheets):
    """Return the bytes of a workbook, given each sheet's rows."""
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return packed.getvalue()


def parquet(table):
    packed = io.BytesIO()
    pl.DataFrame(table).write_parquet(packed, compression="uncompressed")
    return packed.getvalue()


def _in_syntax(ending):
    triples = pyoxigraph.parse(_SKOS, pyoxigraph.RdfFormat.TURTLE)
    return pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(ending))


def _json_lines(objects):
    return "".join(json.dumps(fields) + "\n" for fields in objects)


RASA_YAML = """\
version: "3.1"
nlu:
- intent: go
  examples: &trips |
    - fly to [Rome](city) on [Monday](day:mon)
    - see [PV]{"entity": "city", "value": "Oslo"} or [Mar][{"entity": "city"}]
- intent: travel
  examples: *trips
- intent: ask
  examples:
  - text: is [Oslo](city) far
- lookup: city
  examples: |
    - Rome
    - Oslo
- synonym: Rome
  examples: |
    - Roma
"""
RASA_MARKDOWN = "## intent:go\n- fly to [Rome](city)\n<!-- c -->\n## lookup:city\n- Rome\n## synonym:Rome\n* Roma\n"
RASA_JSON = {
    "rasa_nlu_data": {
        "common_examples": [
            {"text": "to Roma", "entities": [{"start": 3, "end": 7, "entity": "city", "value": "Rome"}]}
        ],
        "lookup_tables": [{"name": "city", "elements": ["Rome", "Oslo"]}],
        "entity_synonyms": [{"value": "Rome", "synonyms": ["Rom"]}],
    }
}
MINDMELD_QUERIES = "fly to {Rome|city|to} now\n{two|number} [{teas|dish} {hot|option}|dish]\n- a comment\n"

_ENTITIES = [{"value": "Rome", "synonyms": ["Rome", "Roma"]}, {"value": "Oslo", "synonyms": ["Oslo"]}]
_PARTS = [{"text": "fly to "}, {"text": "Rome", "alias": "city"}]
_ALEXA = {
    "intents": [{"name": "Go", "samples": ["fly {when} to {Rome|city}"], "slots": [{"samples": ["in {city}"]}]}],
    "types": [{"name": "city", "values": [{"id": "R|7", "name": {"value": "Rome", "synonyms": ["Roma"]}}]}],
}
_LEX_BOT = {
    "intents": [{"sampleUtterances": ["go {to}"]}],
    "slotTypes": [{"name": "c", "enumerationValues": _ENTITIES}],
}
_LEX_TYPE = {"name": "city", "slotTypeValues": [{"sampleValue": {"value": "Rome"}, "synonyms": [{"value": "Roma"}]}]}
_GOOGLE = {
    "phraseSets": [{"name": "city", "phrases": [{"value": "Rome", "boost": 5}]}],
    "customClasses": [{"customClassId": "film", "items": [{"value": "Up"}]}],
}
_SNIPS_JSON = {"entities": {"city": {"data": _ENTITIES}}, "intents": {"go": {"utterances": [{"data": _PARTS}]}}}
_SNIPS_YAML = """\
type: intent
name: go
utterances:
  - fly [when] to [place:city](Rome)
---
type: entity
name: city
values:
  - [Rome, Roma]
"""
_HASSIL = """\
language: en
expansion_rules: {old: (old|ancient)}
lists:
  city:
    values:
      - in: "[<old>] Rome"
        out: Rome
        metadata: {ids: [7]}
      - (Oslo|Bergen) (a;b)
      - {in: "home \\\\[town\\\\]", out: zone.home}
  level: {range: {from: 0, to: 9}}
"""
_PATTERNS = [
    {"label": "city", "pattern": "Rome", "id": "7"},
    {"label": "city", "pattern": [{"LOWER": "port", "SPACY": True}, {"ORTH": {"IN": ["Velin"]}, "OP": "?"}]},
]
_EXPORTED_PATTERNS = [
    {"label": "city", "pattern": "Rome", "id": "Rome"},
    {"label": "city", "pattern": "Roma", "id": "7", "entry": "Rome", "ids": ["7"]},
]
_SKOS = """\
@prefix : <urn:x:> . @prefix s: <http://www.w3.org/2004/02/skos/core#> .
:1 a :City ; s:prefLabel "Rome"@en, "Rom"@de ; s:altLabel "Roma" ; <http://www.w3.org/2000/01/rdf-schema#label> "Rome" .
:2 a s:Concept ; s:prefLabel "Oslo"@en ; :people 700000 .
"""
_RDF_XML = """\
<?xml version="1.0" encoding="utf-8"?><!DOCTYPE rdf:RDF [<!ENTITY x "urn:x:">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="&x;1"><s:prefLabel xml:lang="en">Rome &amp; Lazio</s:prefLabel></s:Concept></rdf:RDF>
"""
_OBO = r"""format-version: 1.2

[Term]
id: X:1
name: type \"A\" {source="a"} ! a comment
alt_id: X:9
synonym: "the first" EXACT layperson [Kell 2003]

[Term]
id: X:2
name: old
is_obsolete: true
"""
_BINDING = {"item": {"type": "uri", "value": "urn:x:1"}, "itemLabel": {"value": "Rome", "xml:lang": "en"}}
_SPARQL_XML = """\
<sparql><head><variable name="item"/><variable name="itemLabel"/></head><results><result>
<binding name="item"><uri>urn:x:1</uri></binding>
<binding name="itemLabel"><literal xml:lang="en">Rome</literal></binding></result></results></sparql>
"""
_RANKING = {"list": "city", "entry": "Rome", "rank": 1, "fit": 0.9, "count": 3, "decision": "", "bin": 1, "kept": True}
_RANKING_CSV = """\
list,entry,rank,fit,count,decision,bin,kept,entry_ids,kept_synonyms,alias
city,Rome,1,0.9,3,accept,1,true,"[""7""]","[""Roma""]",Rom
city,'=Oslo,2,0.1,0,,,false,,,
"""
_RANKED_ROW = _RANKING | {"leverage": 0.5, "ids": ["7"], "synonyms": ["Roma"], "columns": '[{"land":"IT"}]'}
_ROWS = [
    {"name": "Rome", "query": "to rome", "url": "https://a.example/x", "count": 3, "synonyms": ["Roma"], "id": 7},
    {"name": "Oslo", "query": "to oslo", "url": "b.example", "count": 12, "synonyms": [], "id": 8},
]
_CELLS = [["name", "query", "url", "count"], ["Rome", "to rome", "a.example", 3], ["007", "to oslo", "b.example", 1.0]]
_RULE = "# " + "-" * 40 + "\n"
_ANALYTICS = (
    f'{_RULE}# Site search\n{_RULE}\nSearch term,Event count\nrome,"1,200"\n,1200,Grand total\n\nDay,Users\n1,2\n'
)
_CSV = 'Cities\nname,weight,synonyms,id\n"Rome, IT","1,200.5","[\'Roma\', ""Rom""]",7\nOslo,3,"a\nb",8\nTotal,4,,\n'
_PHRASES = ("phrases.tsv", "list\tentry\tphrase\twritten\tbin\ncity\tRome\trome\tRome\t1\n")
_HOT_WORDS = ("hotwords.txt", "rome :2.0\nnew york :1.5\n")
_GATE_INDEX = ("lists.def", "city.lst:city:big:en\n")
_GATE_LIST = ("city.lst", "Rome:id=7:land=IT\nMission: Oslo\n")
_TABLES = "lists logs clicks"
_WITH_EXAMPLES = "lists logs"

SAMPLES = [
    Sample("speech", *_HOT_WORDS, beside=(_PHRASES,)),
    Sample("speech", *_PHRASES, beside=(_HOT_WORDS,)),
    Sample("speech", "city.fst.txt", "0 1 rome rome 0.5\n0 2 new new\n2 3 york york\n1\n3 0.1\n", beside=(_PHRASES,)),
    Sample("speech", "vocabulary.txt", "Phrase\tSoundsLike\tIPA\tDisplayAs\nrome\t\t\tRome\n", beside=(_PHRASES,)),
    Sample("speech", "city.json", {"phrases": [{"value": "rome", "boost": 5}]}, beside=(_PHRASES,)),
    Sample("rasa", "nlu.yml", RASA_YAML, _WITH_EXAMPLES),
    Sample("rasa", "nlu.md", RASA_MARKDOWN, _WITH_EXAMPLES),
    Sample("rasa", "nlu.json", RASA_JSON, _WITH_EXAMPLES),
    Sample("mindmeld", "gazetteer.txt", "12.5\tRome\n3\tOslo\nnull\tOrsa\n"),
    Sample("mindmeld", "mapping.json", {"entities": [{"whitelist": ["NYC"], "cname": "New York", "id": 7}]}),
    Sample("mindmeld-queries", "train.txt", MINDMELD_QUERIES, "logs"),
    Sample("dialogflow", "city_entries_en.json", _ENTITIES),
    Sample("dialogflow", "a.json", {"displayName": "city", "kind": "KIND_MAP", "entities": _ENTITIES}),
    Sample("dialogflow", "go_usersays_en.json", [{"data": _PARTS, "isTemplate": False, "count": 0}], "logs"),
    Sample("dialogflow", "en.json", {"trainingPhrases": [{"parts": _PARTS, "repeatCount": 1}]}, "logs"),
    Sample("alexa", "a.json", {"interactionModel": {"languageModel": _ALEXA}}, _WITH_EXAMPLES),
    Sample("lex", "a.json", {"metadata": {"importType": "LEX"}, "resource": _LEX_BOT}, _WITH_EXAMPLES),
    Sample("lex", "SlotType.json", _LEX_TYPE),
    Sample("google-speech", "a.json", _GOOGLE),
    Sample("snips", "a.json", _SNIPS_JSON, _WITH_EXAMPLES),
    Sample("snips", "a.yaml", _SNIPS_YAML, _WITH_EXAMPLES),
    Sample("hassil", "a.yaml", _HASSIL),
    Sample("synonym-rows", "a.csv", '"Oslo","Oslo"\n"Rome","Rome","Roma, Lazio","7"\n'),
    Sample("alexa-csv", "a.csv", "Oslo,,\nRome,R,Roma,Rom\n", needs_setting=True),
    Sample("exported-spacy", "city.jsonl", _json_lines(_EXPORTED_PATTERNS)),
    Sample("spacy", "a.jsonl", _json_lines(_PATTERNS)),
    Sample("gate", *_GATE_INDEX, beside=(_GATE_LIST,)),
    Sample("gate", *_GATE_LIST, beside=(_GATE_INDEX,)),
    Sample("lst", "a.lst", "Rome\tid=7\tland=IT\nOslo\n"),
    Sample("rdf", "a.ttl", _SKOS, "lists kg"),
    Sample("rdf", "a.nt", _in_syntax("nt"), "lists kg"),
    Sample("rdf", "a.jsonld", _in_syntax("jsonld"), "lists kg"),
    Sample("rdf", "a.xml", _RDF_XML, "lists kg"),
    Sample("obo", "a.obo", _OBO),
    Sample(
        "sparql-tsv", "a.tsv", '?item\t?itemLabel\n<urn:x:1>\t"Port \\"V\\u00e9lin\\""@en\n<urn:x:2>\t"7"^^<urn:n>\n'
    ),
    Sample("sparql-json", "a.srj", {"head": {"vars": list(_BINDING)}, "results": {"bindings": [_BINDING]}}),
    Sample("sparql-xml", "a.srx", _SPARQL_XML),
    Sample("ranking-csv", "ranking.csv", _RANKING_CSV),
    Sample("ranking-parquet", "ranking.parquet", parquet([_RANKED_ROW])),
    Sample("review-xlsx", "review.xlsx", workbook(review=[list(_RANKING), list(_RANKING.values())])),
    Sample("hotwords", "hotwords.txt", "▁OR SA :2.0 #0.35 @Orsa_Bay\n青 川 :1.5\nrome\n"),
    Sample("jsonl", "a.jsonl", _json_lines(_ROWS), _TABLES),
    Sample("json", "a.json", {"data": _ROWS}, _TABLES),
    Sample("json", "split.json", {"columns": _CELLS[0], "index": [0, 1], "data": _CELLS[1:]}, _TABLES),
    Sample("json", "columns.json", {"name": {"0": "Rome", "1": "Oslo"}, "weight": {"0": 1, "1": 2}}),
    Sample("json", "keyed.json", {"Q1": {"name": "Rome", "weight": 1}, "Q2": {"name": "Oslo", "weight": 2}}),
    Sample("json", "counts.json", {"Rome": 12, "Oslo": 3}, _WITH_EXAMPLES),
    Sample("yaml", "a.yml", "- &a {name: Rome, text: to rome, count: 3}\n- <<: *a\n  name: !!str No\n", _WITH_EXAMPLES),
    Sample("lists-by-key", "a.json", {"city": ["Rome", "Oslo"], "film": ["Up"]}, _WITH_EXAMPLES, needs_setting=True),
    Sample("synonyms-by-key", "a.yml", "Rome: [Roma, Rom]\nOslo: []\n", needs_setting=True),
    Sample("columns-by-key", "a.json", {"name": ["Rome", "Oslo"], "weight": [1, 2]}, needs_setting=True),
    Sample("parquet", "a.parquet", parquet(_ROWS), _TABLES),
    Sample("xlsx", "a.xlsx", workbook(About=[["Made in May"]], Data=_CELLS), _TABLES),
    Sample("analytics", "a.csv", _ANALYTICS, "logs"),
    Sample(
        "tsv",
        "a.tsv",
        'name\tquery\turl\tcount\n"12"" Single"\tto rome\ta.example\t3\nOslo\tb\tc.example\t1\n',
        _TABLES,
    ),
    Sample("tsv", "types.tsv", "Rome\ttype\tcity\nOslo\tnear\tBergen\n", "kg"),
    Sample("csv", "a.csv", _CSV),
    Sample(
        "csv", "b.csv", "sep=;\nquery;url;count\nto rome;a.example;1 200\nto oslo;b.example;1.2E+03\n", "logs clicks"
    ),
    Sample("csv", "c.csv", "| name | weight |\n|---|---|\n| Rome | 3 |\n| Oslo | 1 |\n"),
    Sample("counted", "a.txt", "     12 to rome\n      3 to oslo\n", _WITH_EXAMPLES),
    Sample("lines", "a.txt", '# cities\nRome\n"Washington, D.C."\r\n青川\n', _WITH_EXAMPLES),
    Sample("lines", "wide.txt", "Rome\nOslo\n".encode("utf-16"), _WITH_EXAMPLES),
    Sample("lines", "a.txt.gz", gzip.compress(b"Rome\nOslo\n", mtime=0), _WITH_EXAMPLES),
    Sample("lines", "ids.tsv", "list\tentry\tid\ncity\tRome\t7\n", beside=(("city.txt", "Rome\n"),)),
    Sample("verbatim", "a.txt", '# Rome\n"a, b"\n', _WITH_EXAMPLES, needs_setting=True),
]
