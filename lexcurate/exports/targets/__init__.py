"""The targets: systems that load a lexicon in a format of their own. Each is a module that declares a `TARGET`.

One that depends on the settings has a function `target` instead.

To add one, copy `dialogflow.py` to a module named for the format, with `_` for `-`, and add the format to
`core.catalogue.FORMATS`.

- `base.py`: what a target declares, and the tables that it writes and reads.
- `loading.py`: what a target needs to load an export, and the warning when that is too much.
- `dialogflow.py`: Dialogflow's entity types.
- `lex.py`: Amazon Lex's slot types.
- `alexa.py`: Alexa's slot types.
- `google_speech.py`: Google Speech-to-Text's phrase sets.
- `json_files.py`: the JSON documents that those four write.
- `speech.py`: what the targets for speech share.
- `hotwords.py`: sherpa-onnx's hot words.
- `alphabet.py`: a model's tokens, and spoken forms spelled in them.
- `inner_phrases.py`: the hot words that lie inside longer ones.
- `boosts.py`: how strongly a recogniser is to favour a phrase.
- `keyterms.py`: one list of phrases, for the recognisers that take no weights.
- `keyterms_presets.py`: the limits and the file of each of those.
- `keyterms_tokens.py`: how many tokens some phrases take in a prompt.
- `transcribe.py`: Amazon Transcribe's custom vocabulary.
- `transcribe_letters.py`: how it wants a phrase spelled.
- `fst.py`: weighted grammars for OpenFst.
- `fst_words.py`: how they spell their words.
- `spacy.py`: patterns for spaCy's entity ruler.
- `rasa.py`: Rasa's lookup tables and synonyms.
- `hassil.py`: Home Assistant's slot lists.
- `gate.py`: a GATE gazetteer.
- `phrase_files.py`: the files of labelled phrases that those four write.
"""
