"""The SNM language model: its options, its training, its file, and the scores that it gives.

The method and its words (feature, event, link, table, block) are explained in `algorithms/snm/`.

    model.py          `LanguageModel`, the public API: start here
    arguments.py      the checks of what programs pass to it
    texts.py          a text to train on: a file, or sentences in memory
    options.py        the choices that make a model, and their checks
    templates.py      which features a history fires, and the notation for them
    corpus.py         text as word ids
    tables.py         the shape of a model: its factors, and their tables
    trainers.py       which of the two trainers the options call for
    training/         texts -> a model file
    model_file.py     the file format
    model_check.py    the full check of a file's matrix
    scorer.py         a model file and a text -> log probabilities
    scores.py         log probabilities -> the tables and totals that users get
    chunks.py         a text of any length, scored a part at a time
    scoring_memory.py what scoring needs of memory, and how it keeps within a limit
    spelling.py       the cost of spelling an unknown word
    token_model.py    the matrix, asked what follows a history
    sampling.py       random sentences
    word_model.py     all that a model without a lexicon does
    lexicon/          the class model, in which a list stands for its entries
    interpolation.py  a mixture with another model's probabilities
    marks.py          whether the training text had `<s>` and `</s>` around its sentences
    arpa/             a model file -> an ARPA file, for a decoder's first pass
    rescoring/        a recogniser's n-best lists -> the same lists, reordered
"""
