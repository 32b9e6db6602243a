"""Whether a real recogniser hears more names with an export, and how SNM serves it beside KenLM.

__main__.py         the command, and its limits: start here
sentences.py        a domain's text as it is said
acoustics.py        Piper says a sentence, and wav2vec2 hears it
hot_word_search.py  sherpa-onnx's search over what was heard, with a file of hot words
lexicons.py         the exports to compare
language_models.py  SNM and KenLM, in pyctcdecode's first pass and in rescoring
error_rates.py      word and entity error rates, with intervals
"""
