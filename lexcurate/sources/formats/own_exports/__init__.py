"""lexcurate's own exports, read back as lists. Those for taggers and assistants are with those programs' files.

manifest.py     what an export's manifest says of its files and lists
side_tables.py  ids.tsv and spellings.tsv, which add to the entries of the files beside them
rankings.py     ranking.csv, ranking.parquet and review.xlsx
hotwords.py     sherpa-onnx's hot words
speech.py       the exports for speech, whose phrases.tsv leads from each phrase to its entry
grammars.py     the phrases of an exported OpenFst grammar
"""
