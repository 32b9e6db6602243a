"""The training of a language model, within a memory limit, on this machine or on a cluster.

    pipeline.py       the whole run: start here
    memory_plan.py    what each step needs of memory, and how many threads the limit leaves room for
    scratch.py        where arrays wait between the steps
    vocabulary.py     words -> ids
    text_reader.py    the users' files -> stored texts
    stored_text.py    a text of word ids that is read a chunk at a time, and what each table counts in it
    block_counter.py  a stored text -> the counts of each table, as tasks for an executor
    fitters.py        counts -> the weights of the adjustment, by leaving one out or on held-out text
    unsplit_text.py   the warning for a text that is not split into words
    small_model.py    a model of a few lines, for use inside another

Neither the memory limit nor the executor may change a byte of the model.
"""
