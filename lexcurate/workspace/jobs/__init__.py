"""The operations on a session. A command and the method of `Workspace` with its name call the same function.

survey.py      find how each input file is read
init.py        store that, and where the inputs are, in lexcurate.toml
select.py      rank, and sum up each list
ranking.py     every entry in order, its CCA vector, and its nearest neighbours
synonyms.py    the synonyms and derived spellings, each with its own evidence
queue.py       the entries to review next
shipped.py     the queues that compare a ranking with the shipped export
export.py      write an export, and say what got worse since the shipped one
audit.py       the precision that the answers to the audit queue imply
decide.py      record decisions and edits, and carry them over to a renamed list
enrich.py      fetch more evidence by live search
perplexity.py  judge a lexicon with the language model
evaluate.py    judge a selection with a slot tagger
diff.py        compare two exports
check.py       tell whether an export is current and valid
"""
