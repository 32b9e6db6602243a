"""Every action of the set-up screen, once. The methods that they call are in `screen.py`."""

from lexcurate.screens.keymap import Action

GROUPS: dict[str, tuple[Action, ...]] = {
    "Finish": (
        Action("enter", "proceed", "Go on, and save the set-up", "go on"),
        Action("L", "choose_consumer", "Say what will load the lexicon, and save"),
    ),
    "The column": (
        Action("1", "role(1)", "Make it the entry, or a log's text"),
        Action("2", "role(2)", "Make it the weight, or a log's count"),
        Action("3", "role(3)", "Make it the synonyms"),
        Action("4", "role(4)", "Make it the ids"),
        Action("5", "role(5)", "Make it the type, which splits the table into lists"),
        Action("0", "role(0)", "Leave it unused"),
    ),
    "The file": (
        Action("t", "next_kind", "Take it for a list, for a log, or leave it out", "list/log/out"),
        Action("H", "choose_header", "Choose the header, or none", "header"),
        Action("f", "choose_format", "Choose the format, such as lines or CSV", "format"),
        Action("s", "choose_sheet", "Choose a workbook's sheet"),
        Action("d", "choose_separator", "Choose what divides a CSV file's cells"),
        Action("e", "choose_encoding", "Choose the encoding"),
        Action("A", "copy_to_alike", "Read all files with the same columns so"),
        Action("a", "add_files", "Add a log or a list", "add"),
    ),
    "Move": (
        Action("down,j", "move(1)", "Next file"),
        Action("up,k", "move(-1)", "Previous file"),
        Action("pagedown", "move(10)", "Ten files on"),
        Action("pageup", "move(-10)", "Ten files back"),
        Action("home,g", "first", "First file"),
        Action("end,G", "last", "Last file"),
        Action("n", "next_doubt", "Next file that is in doubt"),
        Action("right,l,tab", "move_column(1)", "Next column"),
        Action("left,h,shift+tab", "move_column(-1)", "Previous column"),
    ),
    "Leave": (
        Action("question_mark", "help", "Help", "help"),
        Action("escape", "back", "Back to the review, and save nothing"),
        Action("q", "app.quit", "Quit, and save nothing", "quit"),
    ),
}
ACTIONS = tuple(action for group in GROUPS.values() for action in group)
