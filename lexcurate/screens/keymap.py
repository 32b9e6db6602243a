"""Every action of the main screen, once. The key bindings, the help and the command palette all come from here.

An action's `call`, such as `decide('accept')`, makes Textual call the method `action_decide("accept")`. The methods
that change the view or move about in it are in `main/screen.py`, and the others in `main/actions.py` and
`main/lexicon_actions.py`.
"""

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
"""How a key is shown to the user, where that is not Textual's name for it."""


@dataclass(frozen=True)
class Action:
    """Something that the user can do, by a key or from the palette."""

    keys: str
    """Textual's names for its keys, separated by commas."""
    call: str
    title: str
    """A few words for the help and the palette."""
    footer: str = ""
    """The label in the footer, if the action has one there. The whole footer must fit in 80 columns."""

    @property
    def shown_keys(self) -> str:
        return " ".join(_KEY_NAMES.get(key, key) for key in self.keys.split(","))


_QUEUES_IN_THE_FOOTER = {"next": "next"}
_QUEUE_ACTIONS = [
    Action(kind.keys, f"toggle_queue('{name}')", f"{name.title()}: {kind.title}", _QUEUES_IN_THE_FOOTER.get(name, ""))
    for name, kind in QUEUE_KINDS.items()
]

GROUPS: dict[str, tuple[Action, ...]] = {
    "Decide": (
        Action("a", "decide('accept')", "Accept, and move on", "accept"),
        Action("r", "decide('reject')", "Reject, and move on", "reject"),
        Action("c", "decide('clear')", "Clear the decision"),
        Action("enter,B", "decide_in_all_lists", "Decide in all its lists"),
        Action("d", "judge_lines", "Judge its log lines"),
        Action("z", "show_effects", "See what decisions moved"),
        Action("u", "undo", "Undo", "undo"),
        Action("U,ctrl+r", "redo", "Redo"),
    ),
    "Queues": (
        Action("Q", "choose_queue", "Choose a queue", "queues"),
        *_QUEUE_ACTIONS,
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
        Action("space", "mark_row", "Select this row, or not"),
        Action("V", "mark_range", "Start or end a range"),
        Action("shift+down", "extend_marks(1)", "Select downwards"),
        Action("shift+up", "extend_marks(-1)", "Select upwards"),
        Action("asterisk", "mark_all", "Select all that match"),
        Action("N", "mark_nearest", "Select the neighbours"),
    ),
    "Find": (
        Action("slash", "search", "Search or filter this list", "find"),
        Action("s", "sort", "Sort by the next column"),
        Action("S", "reverse", "Reverse the order"),
        Action("o", "reorder", "Reorder the held rows"),
        Action("escape", "back", "Deselect, unfilter or cancel"),
    ),
    "Lexicon": (
        Action("b", "budget", "Set the budget, bins and use", "budget"),
        Action("e", "export", "Export", "export"),
        Action("p", "perplexity", "Check perplexity"),
        Action("E", "evaluate", "Evaluate with a tagger"),
        Action("I", "enrich", "Enrich by live search"),
        Action("R", "rank", "Read the inputs, and rank"),
        Action("F", "app.set_up", "Set up the files"),
    ),
    "Inspect": (
        Action("O", "overview", "Overview, with charts"),
        Action("T", "try_sentence", "Try a sentence"),
        Action("W", "look_up", "Look up any entry"),
    ),
    "Move": (
        Action("down,j", "move(1)", "Next entry"),
        Action("up,k", "move(-1)", "Previous entry"),
        Action("pagedown,ctrl+f", "page(1)", "Next page"),
        Action("pageup,ctrl+b", "page(-1)", "Previous page"),
        Action("home,g", "first", "First entry"),
        Action("end,G", "last", "Last entry"),
        Action("x", "go_to_cut", "Go to the cut line"),
        Action("right,l,tab", "next_list(1)", "Next list"),
        Action("left,h,shift+tab", "next_list(-1)", "Previous list"),
    ),
    "View": (
        Action("v", "resize_evidence", "Resize the evidence"),
        Action("J", "scroll_evidence(1)", "Scroll evidence down"),
        Action("K", "scroll_evidence(-1)", "Scroll evidence up"),
        Action("L", "toggle_lists", "Show or hide lists"),
        Action("P", "toggle_leverage", "Show or hide leverage"),
        Action("w", "warnings", "Show the warnings"),
        Action("t", "app.toggle_dark", "Light or dark theme"),
        Action("question_mark", "help", "Help", "help"),
        Action("q", "app.quit", "Quit", "quit"),
    ),
}
"""The actions, under the headings that the help gives them."""
ACTIONS = tuple(action for group in GROUPS.values() for action in group)


def bindings(actions: tuple[Action, ...] = ACTIONS) -> list[BindingType]:
    """Return a binding for each action.

    With priority, a key acts as it arrives. Otherwise it would bubble up, and later keys could overtake it.
    """
    return [
        Binding(
            action.keys,
            action.call,
            action.footer or action.title,
            show=bool(action.footer),
            key_display=action.shown_keys if action.footer else None,
            priority=True,
        )
        for action in actions
    ]
