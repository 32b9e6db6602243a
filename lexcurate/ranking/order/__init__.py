"""A list's order under one method and one set of decisions. This is the only stage that a verdict runs again.

In reading order:

    stage.py           the steps, from a list's decision records to its order
    sections.py        the sections of a ranked list, from the accepted entries down to the rejected
    tiers.py           the fits at which one kind of seen entry ends and the next begins
    decided_rows.py    which rows the records are about: their verdicts and notes
    alias_verdicts.py  the verdicts on aliases, and what they do to their entries' counts
    fixed_rows.py      the rows whose section no method can change
    other_lists.py     under the use "match", what the verdicts in other lists do to this one
    judged_lines.py    the verdicts on log lines, and what they do to their own entries
    feedback.py        learning from the decisions, which changes the fit of undecided entries
    restraint.py       the limits on that, so that a few decisions cannot overturn the evidence of the logs
    candidates.py      what a method is given, and what it returns
    methods.py         `curated`, the paper's `rrqr`, and the baselines
    by_gain.py         `curated` under the uses "match" and "bias"
    ranked_list.py     `RankedList`, which reads the result
"""
