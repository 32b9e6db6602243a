"""A scored list on disk. A store depends on the evidence alone, so it outlasts acceptances, rejections and budgets.

An entry's index in the store is its *row*. The *head* is the entries that a method or learning can move: those with a
vector, and the best-scoring of the rest. In reading order:

    reader.py    `Store`: what a store holds, and how to find an entry in it
    head.py      `Head`: the head's columns, a file each
    writer.py    the stage that scores a list and writes its store
    sort_key.py  the integer that puts the entries in their stored order
"""
