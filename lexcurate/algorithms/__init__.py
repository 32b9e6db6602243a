"""The numerical methods: arrays in, arrays out. Nothing here knows of files or entities.

Tools that the whole package uses:

    arrays.py        type aliases, searches in sorted arrays, and segments given by offsets
    hashing.py       the 64-bit hashes behind keys, ties and random draws
    ragged.py        quick sums over many short sequences
    float16.py       arithmetic on vectors that are stored at half precision
    phrases.py       finding known phrases in hashed text

For the ranking:

    cca.py           vectors for entries, from counts of their features
    rrqr.py          leverage scores, and the choice of rows that span the rest
    affinity.py      how much an entry's features are those of its list
    logistic.py      logistic regression
    peers.py         averages over similar texts
    order.py         orderings of millions of rows
    apportion.py     sharing a budget between lists

For the checks and the language model:

    segmentation.py  a mixture of a base language model and lists of phrases
    bootstrap.py     confidence intervals
    word_classes.py  Brown's word classes
    snm/             the kernels of the Sparse Non-negative Matrix language model

Where a docstring compares the code with a library call, the figures are CPU times on one core, with NumPy 2.4,
SciPy 1.17 and Polars 2.2.
"""
