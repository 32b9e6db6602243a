"""Functions from the state to lines of styled text. Nothing here changes the state, or knows of widgets.

spans.py     a line as spans with roles; clipping, padding and wrapping
blocks.py    blocks of lines; tables, and ways to arrange blocks on a page
chart.py     line charts
rows.py      the entry table's heading, rows and cut line
unranked.py  the table and its surroundings before the first ranking
evidence.py  the evidence for an entry
names.py     its ids, synonyms and spellings
expected.py  expected precision and coverage, and the worst and the missed entries
outlook.py   what more review would add
since_shipped.py  how an export differs from the shipped one
evidence_report.py  what --mixed-logs, --examples and --scores did
bars.py      the title, the status line and the notices
"""
