"""The main screen.

screen.py           its layout, and the keys and clicks that change the view or move about in it
actions.py          the keys that decide, mark and edit, and those that open a queue
lexicon_actions.py  the keys that act on the whole lexicon, and those that open a page
last_position.py    reopens the app where it was left
"""
