"""Ways to tell whether a lexicon is any good. `workspace.jobs` runs each of them on a workspace.

lexicon.py    a lexicon as every check sees it, read back from an export or taken from a ranking
problems.py   `check`: the reasons for which an export must not ship
staleness.py  `check`: the changes to decisions that an export's digest of them does not show
diff.py       `diff`: what changed between two lexicons, and what that does to matches in the logs
shipped/      the queues `new` and `changed`, and `export`: what has changed since the shipped export
perplexity/   `perplexity`: how much a lexicon helps a language model to predict fresh text
tagging/      `evaluate`: how much a lexicon helps a slot tagger
"""
