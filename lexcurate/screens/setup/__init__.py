"""The set-up screen, which shows how each input file is read and changes that by key. `state/setup.py` is its state.

screen.py     the screen, and what each key does there
keys.py       its keys, for the bindings, the help and the palette
cards.py      draws one file: its first rows, their roles, and the entries that result
panes.py      the widgets that show the cards, and the index of files
menus.py      the menus, the dialog that adds files, and the help
consumers.py  the answers to "What will load the lexicon?"
"""
