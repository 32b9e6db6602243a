"""The dialogs that open over the main screen.

dialog.py   the bases: a framed dialog, and a form that enter submits
choices.py  the base of a dialog with a cursor on one of several lines
help.py     the keys, and the warnings
queues.py   the menu of queues
confirm.py  confirms a decision on the marked rows
overlap.py  one entry in every list that holds it
log_lines.py  judges an entry's log lines, one by one
effects.py  what decisions moved in and out, and their undoing
edit.py     asks for what an edit needs
missing.py  the phrases that the logs have and no list does
preview_form.py  the base of a form that shows what its choices would lead to
budget.py   the budget, the bins and the use
export.py   the folder and the format of an export
format_fields.py  its fields that only some formats have
enrich.py   live search
"""
