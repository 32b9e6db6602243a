"""The screens that cover the main one until esc is pressed.

query_page.py         the bases of pages that answer a question about the selection
overview.py           every list in a table, and one of them in charts
lookup.py             why an entry is in or out
sentence.py           what the lexicon matches in a sentence
job_page.py           the base of pages that show a long job's report, and the announcing of its end
perplexity.py         the language model's verdict on the lexicon
evaluation.py         what the lexicon is worth to a slot tagger
evaluation_tables.py  that page's tables of conditions and of slots
"""
