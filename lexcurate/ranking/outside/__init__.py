"""Evidence from outside the logs: labelled sentences (`--examples`), and a judge's scores (`--scores`).

Both correct the fit that `fit/` estimates without them, and each is trusted only as far as it proves right.
`fit/stage.py` calls them for the matched keys, and `fit/unseen.py` for the other entries. In reading order:

    stage.py           both corrections, for the matched keys: start here
    examples.py        learning from labelled sentences, step by step
    passages.py        lines with their matches: the examples, and a bounded sample of the logs
    token_features.py  what the tagger knows of each token
    tagger.py          taggers that are trained on the examples, with each fold left out in turn
    crf.py             the conditional random field behind them
    blend.py           how far to trust the tagger and the fit so far, by cross-validation
    judge.py           the weight of a judge's scores, and the log odds that they add
    unseen.py          both corrections, for the entries that nothing mentions
    report.py          what was used, and with what weight
"""
