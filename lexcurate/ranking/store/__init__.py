"""A scored list on disk. A store depends on the evidence alone, so it outlasts acceptances, rejections and budgets.

An entry's index in the store is its *row*. The *head* is the entries that a method or learning can move: those with a
vector or a seen alias, and the best-scoring of the rest. In reading order:

    reader.py         `Store`: what a store holds, and how to find an entry in it
    head.py           `Head`: the head's columns, a file each
    aliases.py        the aliases that the logs mention: which are harmful, and what the others add
    names.py          which of an entry's spellings is its name
    shared_keys.py    which list gets an unseen key that several hold
    writer.py         the stage that scores a list and writes its store
    head_evidence.py  its second half, which adds what the logs say of the head
    sort_key.py       the integer that puts the entries in their stored order
"""
