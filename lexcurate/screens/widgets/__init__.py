"""Widgets, which draw the state and post messages named for what the user did.

styled_lines.py  the bases of every widget and screen that shows lines of spans
entry_table.py   the ranked table
panes.py         the lists, the evidence and the notice bar around it
choice_field.py  a field of a form in which one of a few names is chosen
keyboard.py      keeps fast typing in order
"""
