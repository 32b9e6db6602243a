"""Knowledge graphs and controlled vocabularies.

rdf.py     types from N-Triples and Turtle
"""
