"""Knowledge graphs and controlled vocabularies.

triples.py      the triples of an RDF file in any syntax
xml_files.py    XML, checked and with its entities kept within limits
rdf.py          the types of a graph's things
skos.py         a SKOS or OWL vocabulary as a list
skos_terms.py   what the terms of SKOS, OWL and the like say about a thing
languages.py    which language's labels are taken
obo.py          an OBO ontology as a list
sparql.py       the results of a SPARQL query as a table
wikidata.py     the items that have no label, in a table from Wikidata
"""
