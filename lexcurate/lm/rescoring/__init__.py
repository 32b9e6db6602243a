"""A second pass for a speech recogniser: its n-best lists, reordered with a language model.

rescore.py       the whole job: start here
lists.py         n-best lists, and the fields that they are made of
reader.py        a file of any form -> lists with references, and scores that are comparable
json_lists.py    the JSON forms
table_lists.py   CSV and TSV
kaldi_files.py   Kaldi's text: hypotheses, costs and references
words.py         a hypothesis as the model would write it, and as it is compared with a reference
features.py      what is weighed of each hypothesis
weights.py       the weights that make the fewest errors
error_rates.py   word error rates, with intervals
"""
