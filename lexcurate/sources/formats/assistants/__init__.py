"""The entity files and example utterances of voice assistants and chatbots.

rasa.py              Rasa's training data, as lists and as a log
rasa_files.py        what one of its files holds, in YAML, Markdown or JSON
rasa_links.py        which list each of its synonyms belongs in
rasa_export.py       lexcurate's own export for Rasa, read back
mindmeld.py          MindMeld's gazetteers, mappings and queries
fields.py            texts, arrays and objects from a document, each checked
dialogflow.py        Dialogflow's entity types and training phrases
alexa.py             Alexa's interaction models, slot types and catalogs
lex.py               Amazon Lex's slot types and sample utterances
google_speech.py     Google Speech-to-Text's phrase sets and custom classes
snips.py             Snips' entities and intents
hassil.py            Home Assistant's slot lists
hassil_templates.py  the phrases that a template such as `[the] (lamp|light)` matches
synonym_rows.py      CSV of a value and any number of synonyms
"""
