"""The class model, in which a list of a lexicon stands for its entries.

Its matrix is an ordinary one, of a text in which some names have been replaced by their list's *token*, such as [film].
That token is then spelled out as one of the list's *phrases*: an entry, in one of the forms in which the text writes.
A *stray* is a word of the lexicon that a matrix lacks. It gets a share of that matrix's unknown word, so that it stays
possible outside a name.

    training.py      a lexicon and texts -> a model file: start here
    lists.py         a folder -> its entries and their synonyms
    text_sample.py   a sample of the texts, which shows how they write
    forms.py         entries -> phrases, as the text would write them
    phrase_tree.py   the phrases of all lists as a tree of words, with their probabilities
    within_list.py   P(phrase | list), from the ranks and the counts
    tagger.py        which matches in the training text are names, and become tokens
    class_model.py   all that a stored class model does
    matrix_words.py  a matrix's tokens -> the words of the whole vocabulary
    readings.py      the sum over the ways of reading a sentence as words and names
"""
