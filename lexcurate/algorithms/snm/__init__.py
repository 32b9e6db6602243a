"""The kernels of Sparse Non-negative Matrix (SNM) language modelling, after Shazeer, Pelemans and Chelba.

A history fires *features*: n-grams and skip-grams. With c the count of feature f followed by word w, and C the count
of f, the model is a matrix M with a row for each feature:

    M(f, w) = exp(A(f, w)) · c / C        P(w | history) = Σ_f M(f, w) / Σ_f R(f)

R(f) is the sum of row f, and A is the learned *adjustment*. The word w is the *target*, a cell of M that is not zero is
a *link*, and one firing of a feature in a text is an *event*. A *table* is the rows of one template of features.

    jit.py            how the kernels are compiled, and the scalar hashes
    events.py         text -> an integer key for each event
    sorted_runs.py    runs of event keys -> one sorted stream
    blocks.py         sorted event keys -> a block of the matrix; looking events up in a block
    metafeatures.py   the adjustment A: what is known of a link, and the weights that this selects
    leave_one_out.py  fitting the weights on the counted text itself
    active_rows.py    the part of the matrix that a held-out text needs
    held_out.py       fitting the weights on held-out text
    lbfgs.py          the optimiser of that fit
    id_table.py       consecutive ids for distinct integers
"""
