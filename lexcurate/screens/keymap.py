"""Every action of the review screen, once. The key bindings, the help and the command palette all come from here."""

from dataclasses import dataclass

from textual.binding import Binding, BindingType

from lexcurate.core.catalogue import QUEUE_KINDS

_KEY_NAMES = {
    "slash": "/",
    "question_mark": "?",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "asterisk": "*",
    "number_sign": "#",
    "shift+down": "shift+↓",
    "shift+up": "shift+↑",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}


@dataclass(frozen=True)
class Action:
    keys: str
    run: str
    title: str
    footer: str = ""
    """Its label in the footer, which must fit in 80 columns."""

    @property
    def shown_keys(self) -> str:
        return " ".join(_KEY_NAMES.get(key, key) for key in self.keys.split(","))


GROUPS: dict[str, tuple[Action, ...]] = {
    "Decide": (
        Action("a", "decide('accept')", "Accept, and move on", "accept"),
        Action("r", "decide('reject')", "Reject, and move on", "reject"),
        Action("c", "decide('clear')", "Clear the decision"),
        Action("enter,B", "side_by_side", "Decide in all its lists"),
        Action("u", "undo", "Undo", "undo"),
        Action("U,ctrl+r", "redo", "Redo"),
    ),
    "Queues": (
        Action("Q", "queues", "Choose a queue", "queues"),
        *(Action(kind.keys, f"queue('{name}')", f"{name.title()}: {kind.title}") for name, kind in QUEUE_KINDS.items()),
    ),
    "Edit": (
        Action("i", "edit('add')", "Add an entry"),
        Action("C", "edit('respell')", "Correct the spelling"),
        Action("m", "edit('move')", "Move to another list"),
        Action("M", "edit('merge')", "Merge under another entry"),
        Action("y", "edit('synonym')", "Give a synonym"),
        Action("number_sign", "edit('note')", "Leave a note"),
    ),
    "Select": (
        Action("space", "select('row')", "Select this row, or not"),
        Action("V", "select('range')", "Start or end a range"),
        Action("shift+down", "extend(1)", "Select downwards"),
        Action("shift+up", "extend(-1)", "Select upwards"),
        Action("asterisk", "select('all')", "Select all that match"),
        Action("N", "select('nearest')", "Select the neighbours"),
    ),
    "Find": (
        Action("slash", "search", "Search or filter this list", "find"),
        Action("s", "sort", "Sort by the next column"),
        Action("S", "reverse", "Reverse the order"),
        Action("o", "reorder", "Reorder the held rows"),
        Action("escape", "back", "Deselect, unfilter or cancel"),
    ),
    "Lexicon": (
        Action("b", "budget", "Set the budget and bins", "budget"),
        Action("e", "export", "Export", "export"),
        Action("p", "perplexity", "Check perplexity", "check"),
        Action("E", "evaluate", "Evaluate with a tagger"),
        Action("I", "enrich", "Enrich by live search"),
        Action("R", "rank", "Read the inputs, and rank"),
    ),
    "Inspect": (
        Action("O", "app.overview", "Overview, with charts"),
        Action("T", "app.try_sentence", "Try a sentence"),
        Action("W", "app.look_up", "Look up any entry"),
    ),
    "Move": (
        Action("down,j", "move(1)", "Next entry"),
        Action("up,k", "move(-1)", "Previous entry"),
        Action("pagedown,ctrl+f", "page(1)", "Next page"),
        Action("pageup,ctrl+b", "page(-1)", "Previous page"),
        Action("home,g", "first", "First entry"),
        Action("end,G", "last", "Last entry"),
        Action("x", "cut", "Go to the cut line"),
        Action("right,l,tab", "next_list(1)", "Next list"),
        Action("left,h,shift+tab", "next_list(-1)", "Previous list"),
    ),
    "View": (
        Action("v", "evidence", "Resize the evidence"),
        Action("J", "scroll_evidence(1)", "Scroll evidence down"),
        Action("K", "scroll_evidence(-1)", "Scroll evidence up"),
        Action("L", "lists", "Show or hide lists"),
        Action("w", "warnings", "Show the warnings"),
        Action("t", "app.toggle_dark", "Light or dark theme"),
        Action("question_mark", "help", "Help", "help"),
        Action("q", "app.quit", "Quit", "quit"),
    ),
}
ACTIONS = tuple(action for group in GROUPS.values() for action in group)


def bindings() -> list[BindingType]:
    """With priority, a key acts as it arrives. Otherwise it would bubble up, and later keys could overtake it."""
    return [
        Binding(each.keys, each.run, each.footer or each.title, show=bool(each.footer), priority=True)
        for each in ACTIONS
    ]
