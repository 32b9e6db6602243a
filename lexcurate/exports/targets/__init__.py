"""The targets: systems that load a lexicon in a format of their own. Each is a module that declares a `TARGET`.

To add one, copy `dialogflow.py` to a module named for the format, with `_` for `-`, and add the format to
`core.catalogue.FORMATS`.

- `base.py`: what a target declares, and the tables that it writes and reads.
- `json_files.py`: JSON documents, for the cloud services:
- `dialogflow.py`, `lex.py`, `alexa.py`: entity and slot types, with synonyms.
- `boosts.py`: how bins become boosts, for the speech recognisers:
- `google_speech.py`, `hotwords.py`: boosted phrases.
- `phrase_files.py`: files of labelled phrases, for the taggers:
- `spacy.py`, `rasa.py`, `hassil.py`, `gate.py`: patterns, lookup tables, slot lists and gazetteers.
"""
