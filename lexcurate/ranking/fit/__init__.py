"""Fit: the probability that a match of an entry is a true mention of its list. No labels are needed.

An entry that the logs match gets its fit from signals, in a few rounds. Every entry, matched or not, also gets a score
and a fit that need no mention of it. In reading order:

    stage.py            the stage for matched entries, and `ListFit`, which reads its result
    rounds.py           fit as the product of three answers, and the rounds that improve on a first guess
    signals.py          a record for each signal, and how to add one
    weights.json        each signal's weight in each round
    matched_keys.py     each list's matched keys, with the signals of the first round:
    mention_signals.py      those from how the mentions are written, and from their neighbours
    word_signals.py         those from the entry's own words
    noisiness.py        how readily a list holds a common word by accident
    context_counts.py   the counts of contexts, types and sites, on disk
    context_signals.py  the signals that compare an entry with the likely members
    calibration.py      from the last round's fit to a forecast of new matches
    all_lines.py        with --mixed-logs, from fit in the domain to fit on all the lines
    unseen.py           the score that needs no mention, learned for each list
    unseen_signals.py   a record for each of that score's signals, and those from spelling, words and weight
    unseen_words.py     how common an entry's words are, from a table of its list's distinct words
    unseen_labels.py    that score's signals from graph types and clicked sites
    unseen_fit.py       the fit that needs no mention
"""
