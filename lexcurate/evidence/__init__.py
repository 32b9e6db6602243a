"""What the inputs say about each entry: lists, logs, clicks and the graph become entries, mentions and counts.

pipeline.py          the stages in order; start reading here
evidence.py          the result: a handle on everything that the stages cached
input_files.py       the workspace's input files, by task and by name
read_inputs.py       read each kind of input
columns.py           the columns of an entry, declared once
entries.py           a list's distinct entries, sorted by key
spellings.py         merge the rows that are one entry, and choose the plainest spelling
amendments.py        apply the reviewers' edits to a list's rows and entries
logs.py              a log as shards of tokenised lines
aliases.py           an entry's synonyms and derived spellings, and their keys
alias_stage.py       find them for all the lists, the short ones together
key_index.py         the keys of all the lists
log_matcher.py       the search for them in a shard
domain/              with --mixed-logs, find the lines that are in the lists' domain
set_aside.py         the record of the other lines
mentions.py          count the matches in a shard, and sample their contexts
mention_merge.py     add up the mentions of all the shards
written_forms.py     how the logs write each key
seen_aliases.py      the aliases that the logs mention
types_and_sites.py   each key's graph types and clicked sites
examples.py          the labelled sentences that the ranking learns from
scores.py            an outside judge's score for each key
word_counts.py       how often each word occurs in a list or a log
word_frequencies.py  how common each word is in the language
spaceless_words.py   the words of a language that is written without spaces
files_report.py      what was read, merged and skipped in each file
match_allowance.py   how many matches a thread has room for
memory_plan.py       how many threads a memory limit allows
"""
