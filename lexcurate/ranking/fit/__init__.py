"""Fit: how much an entry is used like its list's real members, from 0 to 1. No labels are needed.

An entry that the logs match gets its fit from a weighted sum of signals, in log odds. Every entry, matched or not, also
gets a score that needs no mention of it. In reading order:

    stage.py            the stage for matched entries, and `ListFit`, which reads its result
    signals.py          a record for each signal, and how to add one
    weights.json        each signal's weight in each round
    rounds.py           a first guess at the members, and rounds that improve on it
    entry_signals.py    the signals of an entry by itself
    context_counts.py   the counts of contexts, types and sites, on disk
    context_signals.py  the signals that compare an entry with the likely members
    all_lines.py        with --mixed-logs, from fit in the domain to fit on all the lines
    unseen.py           the score that needs no mention, learned for each list
    unseen_signals.py   a record for each of that score's signals, and those from spelling, words and weight
    unseen_labels.py    that score's signals from graph types and clicked sites
"""
