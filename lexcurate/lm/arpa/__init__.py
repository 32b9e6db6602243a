"""An n-gram SNM model as a back-off model in ARPA format, which is what speech decoders load.

export.py    the whole job: start here
source.py    the model file's rows, in ARPA's vocabulary
ngrams.py    a back-off model in memory, as a tree of n-grams
walk.py      the n-grams, recovered from the hashes
mixture.py   the SNM model on those n-grams
traffic.py   how often new text uses each n-gram
fit.py       the back-off model that is nearest to the SNM model
growing.py   which n-grams to add, where that is not near enough
pruning.py   which n-grams to keep
limits.py    the best model within a number of n-grams, a size or an order
sampling.py  sentences drawn from the SNM model
check.py     the file's perplexity, beside the model's
writer.py    the file format

The words that these files use:

level      the n-grams of one order. `levels[k]` has those whose history has the *length* k
gate       the weight that a held-out model gives a row, which depends on the longest history that matched
arrivals   the share of positions in new text at which the words so far end with a history
visits     the share at which that history is also the longest that matches
flow       the share at which the words so far end with an n-gram's history, and its word comes next
"""
