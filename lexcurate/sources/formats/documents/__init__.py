"""Plain JSON and YAML, in no program's own format.

shapes.py     where in a document its rows are, and whether it is configuration
tables.py     arrays and objects as tables
by_key.py     an object of arrays, as lists or as values with their synonyms
"""
