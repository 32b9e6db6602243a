"""The generator of the sample workspace. It uses a fixed seed, and the standard library alone.

__main__.py         the command that runs it
workspace_files.py  write every file of the workspace
entities.py         the invented entities, and how popular each is
noise.py            lists of them, with the faults of mined ones
utterances.py       log lines and labelled sentences
web.py              clicks and graph triples
templates.py        what people say
vocabulary.py       the words and syllables that names are made of
"""
