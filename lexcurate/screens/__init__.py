"""The Textual app. Imports point down this list, and `pages` and `dialogs` do not import each other.

app.py          the app, which joins the state to the screens; `lexcurate.tcss` is its stylesheet
main/           the main screen, and what each key does there
setup/          the screen that shows how each input file is read, and changes that
pages/          the screens that cover it: the overview, the look-ups and the reports
dialogs/        the dialogs that open over it
navigate.py     takes the table to an entry, from another screen
widgets/        the table and the panes
drawing/        functions from the state to lines of styled text
state/          what the app knows and does, with no widgets
keymap.py       every key of the main screen, and the action that it runs

What pressing `a` does:

1. `keymap.py` binds it to `decide('accept')`, so Textual calls `action_decide` in `main/actions.py`.
2. That calls `Commands.decide` in `state/commands.py`, which adds a step to `AppState.steps` and returns. Steps run one
   at a time, so each key of a burst sees what the keys before it did.
3. The step gives the entry at the cursor to `UnrankedChanges.save_verdicts`. That writes it to the decision log through
   `decisions.recorder`, and from then on shows it over the ranking.
4. The step holds the rows on screen, moves the cursor on, and says "Accepted". `Messages` tells its listeners, and
   `MainScreen` has each widget redraw what has changed.
5. Meanwhile `AppState` has the worker process re-rank. `Review.adopt` swaps the answer in, around the held rows.

NumPy and Polars would double the time to the first paint. So nothing that `app.py` imports may import them, and the
review, the dialogs and the pages are imported when they are first needed.
"""
