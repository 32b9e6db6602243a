"""From evidence and decisions to an order for each list, and a cut through the lists.

In reading order:

    pipeline.py       the stages, and what each is cached under: start here
    packed_list/      a list's entries as plain arrays, made once whatever the logs
    features.py       the words around an entry, its clicked sites and its graph types, as sparse matrices
    cca_vectors.py    a vector for each entry, near those of the entries that are used in the same way
    function_words.py the aliases that are too common to trust
    break_even.py     the least fit at which a text improves a dictionary
    hearing.py        what a boost does for a name in a speech recogniser, and how strong it should be
    fit/              how much each entry is used like its list's real members, without any labels
    outside/          what labelled examples and an outside judge's scores add to that
    store/            a scored list on disk, whose rows stay the same through decisions
    reviewer.py       what an acceptance, a rejection or a judged log line says about a text's matches
    order/            a list's order under one method and one set of decisions
    budget.py         the cut: how many entries each list keeps
    shipped_texts.py  the synonyms and spellings that ship with an entry, and those that are held back
    selection.py      the result: every ranked list, under a budget
    speech_weights.py the order across lists, the weights and the boosts that a target for speech gets
    cut_warnings.py   the warnings that a cut is not what was asked for, or rests on too little
    summary.py        the counts and warnings that a user is told of a selection
    key_sample.py     a sample of the mentioned keys, of a bounded size
    expectations.py   a selection's expected precision and coverage, and the texts to review, from that sample
"""
