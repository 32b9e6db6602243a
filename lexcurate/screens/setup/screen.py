"""The set-up screen, and what each key does there."""

from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Footer

from lexcurate.core.display import counted
from lexcurate.screens.drawing.bars import page_title
from lexcurate.screens.drawing.blocks import notice
from lexcurate.screens.drawing.spans import Line, clip, clip_left, indent, line_width, spread
from lexcurate.screens.keymap import bindings
from lexcurate.screens.setup.consumers import consumers_for
from lexcurate.screens.setup.keys import ACTIONS
from lexcurate.screens.setup.menus import ENCODINGS, AddFilesDialog, Menu, Option, SetupHelp, encoding_option
from lexcurate.screens.setup.panes import Cards, FileIndex
from lexcurate.screens.state.setup import OnSaved, Setup
from lexcurate.screens.widgets.styled_lines import Lines, StyledLines, StyledScreen
from lexcurate.sources.survey import changes
from lexcurate.sources.survey.results import LEFT_OUT, InputFile, Table

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", ":": "colon", " ": "space"}
_FEWEST_FILES_INDEXED = 4
_MOST_FAILURE_LINES = 4
_NO_LOG = ("no log: a adds one ", "doubt")


class SetupScreen(StyledScreen):
    """A card for each file. With `is_first`, no review lies below, and enter asks what will load the lexicon."""

    ACTIONS = ACTIONS
    """For the palette."""
    BINDINGS: ClassVar[list[BindingType]] = bindings(ACTIONS)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (150, "-wide")]  # noqa: RUF012

    def __init__(self, setup: Setup, on_saved: OnSaved, *, is_first: bool, reason: str = "") -> None:
        super().__init__()
        self.setup = setup
        self._on_saved = on_saved
        self._is_first = is_first
        self._reason = reason

    def compose(self) -> ComposeResult:
        yield Lines(lambda width: [self._title_line(width)], id="title")
        with Horizontal(id="body"):
            yield FileIndex(self.setup)
            yield Cards(self.setup)
        yield Lines(self._failure_lines, id="failure")
        yield Lines(lambda width: [self._status_line(width)], id="status")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.setup.messages.add_listener(self._sync)
        self.setup.start()

    async def on_unmount(self) -> None:
        await self.setup.close()

    def _sync(self) -> None:
        self.set_class(len(self.setup.files) >= _FEWEST_FILES_INDEXED, "-many-files")
        for widget in self.query(StyledLines):
            widget.sync()

    # The bars

    def _title_line(self, width: int) -> Line:
        kinds = Counter(file.kind for file in self.setup.files)
        in_doubt = sum(bool(file.problem or file.doubt) for file in self.setup.files)
        right: Line = []
        if self.setup.is_surveyed:
            right.append((f"{counted(kinds['lists'], 'list')} · ", "muted"))
            right.append((f"{counted(kinds['logs'], 'log')} ", "muted") if kinds["logs"] else _NO_LOG)
        if in_doubt:
            right.append((f"· {in_doubt:,} in doubt ", "doubt"))
        left = page_title("Set up")
        room = width - line_width(left) - line_width(right) - 2
        return spread([*left, (clip_left(str(self.setup.draft.layout.settings_file), room), "muted")], right, width)

    def _failure_lines(self, width: int) -> list[Line]:
        setup = self.setup
        # The ranking reads each file to its end, so it may have met what the start does not show.
        if any(file.problem or file.doubt for file in setup.files):
            self._reason = ""
        failure = setup.messages.failure or (self._reason if setup.is_surveyed else "")
        return indent(notice("✗", "bad", failure, width - 2)[:_MOST_FAILURE_LINES], 1) if failure else []

    def _status_line(self, width: int) -> Line:
        setup = self.setup
        stage = setup.worker.stage
        if stage and (stage.done or not setup.is_surveyed):
            return [(f" Looking at the files… {stage.done or 0:.0%}", "muted")]
        if not setup.is_surveyed:
            return [(" Press enter to try again.", "strong")] if setup.messages.failure else []
        position = [(f" {setup.cursor + 1:,}/{len(setup.files):,} ", "muted")] if setup.files else []
        left = [(f" {setup.messages.remark}", "strong")] if setup.messages.remark else self._legend()
        return spread(left, position, width)

    def _legend(self) -> Line:
        """Return the keys that give the column a role, which depend on the file."""
        file = self.setup.current
        keys = [("↑↓", "file")]
        if file and file.kind == LEFT_OUT:
            keys.append(("t", "take it in"))
        elif file and file.survey.is_table and (roles := changes.choosable_roles(file.kind)):
            numbered = [(str(number), role.name) for number, role in enumerate(roles, 1)]
            keys = [("←→", "column"), *numbered, ("0", "unused")]
        elif file and (file.survey.is_undecodable or "encoding" in file.table):
            keys.append(("e", "encoding"))
        elif file:
            keys.append(("f", "another format"))
        return [span for key, label in keys for span in ((f" {key}", "cut"), (f" {label} ", "plain"))]

    # Moving, and changing a file

    def action_move(self, offset: int) -> None:
        self._step(lambda: self.setup.move_to(self.setup.cursor + offset))

    def action_first(self) -> None:
        self._step(lambda: self.setup.move_to(0))

    def action_last(self) -> None:
        self._step(lambda: self.setup.move_to(len(self.setup.files)))

    def action_next_doubt(self) -> None:
        self._step(self.setup.move_to_next_doubt)

    def action_move_column(self, offset: int) -> None:
        self._step(partial(self.setup.move_column, offset))

    def action_role(self, number: int) -> None:
        self._step(partial(self.setup.set_role, number))

    def action_next_kind(self) -> None:
        self._step(self.setup.set_next_kind)

    def action_copy_to_alike(self) -> None:
        self._step(self.setup.copy_to_alike)

    def _step(self, work: Callable[[], Awaitable[None] | None]) -> None:
        """Do something to the file at the cursor, once the keys before this one have acted."""

        async def step() -> None:
            if self.setup.files and (result := work()):
                await result

        self.setup.steps.add(step)

    # The menus

    async def action_choose_header(self) -> None:
        file = await self._file_after_earlier_keys()
        if file is None:
            return
        survey = file.survey
        if survey.has_fixed_header or not (survey.is_table or survey.format == "lines"):
            self.setup.messages.say("This file's format leaves no choice of header.")
            return
        lines = [None, *survey.lines]
        options = [Option("none", "every row is data")]
        options += [
            Option(f"line {line}", " │ ".join(row)) for line, row in zip(survey.lines, survey.rows, strict=True)
        ]
        cursor = lines.index(survey.header_line) if survey.header_line in lines else 0
        await self._choose("Header", file, options, cursor, lambda index: changes.with_header(file, lines[index]))

    async def action_choose_format(self) -> None:
        if file := await self._file_after_earlier_keys():
            options = {name: Option(name, title) for name, title in file.survey.formats.items()}
            await self._choose_setting("Format", file, "read_as", options, file.survey.format)

    async def action_choose_sheet(self) -> None:
        file = await self._file_after_earlier_keys()
        if file and file.survey.sheets:
            options = {name: Option(name) for name in file.survey.sheets}
            await self._choose_setting("Sheet", file, "sheet", options, file.survey.found.get("sheet"))
        elif file:
            self.setup.messages.say("This file has no sheets.")

    async def action_choose_separator(self) -> None:
        file = await self._file_after_earlier_keys()
        if file and file.survey.format == "csv":
            options = {separator: Option(name) for separator, name in _SEPARATORS.items()}
            await self._choose_setting("Separator", file, "separator", options, file.pinned.get("separator"))
        elif file:
            self.setup.messages.say("Only CSV has a separator to choose. Press f to read the file as csv.")

    async def action_choose_encoding(self) -> None:
        if file := await self._file_after_earlier_keys():
            chosen = file.table.get("encoding", self.setup.settings.encoding)
            options = {name: encoding_option(name, file.survey.telling_line) for name in (*ENCODINGS, chosen)}
            await self._choose_setting("Encoding", file, "encoding", options, chosen)

    async def action_add_files(self) -> None:
        has_lists = any(file.kind == "lists" for file in self.setup.files)
        if self.setup.is_surveyed:
            await self.app.push_screen(AddFilesDialog(self.setup.add_files, as_list=not has_lists))

    async def action_help(self) -> None:
        await self.app.push_screen(SetupHelp())

    async def _file_after_earlier_keys(self) -> InputFile | None:
        """Return the file that a menu is to be about, if there is one that is read."""
        if not self.setup.is_surveyed:  # That may take long, and no other key could act meanwhile.
            return None
        await self.setup.steps.finish()
        file = self.setup.current
        if file and file.kind == LEFT_OUT:
            self.setup.messages.say("This file is left out. Press t to take it in.")
            return None
        return file

    async def _choose_setting(
        self, heading: str, file: InputFile, setting: str, options: dict[str, Option], chosen: str | None
    ) -> None:
        values = list(options)
        cursor = values.index(chosen) if chosen in values else 0

        def table_for(index: int) -> Table:
            return changes.opened_with(file.table, setting, values[index])

        await self._choose(heading, file, list(options.values()), cursor, table_for)

    async def _choose(
        self, heading: str, file: InputFile, options: list[Option], cursor: int, table_for: Callable[[int], Table]
    ) -> None:
        def choose(index: int) -> None:
            self.setup.steps.add(partial(self.setup.set_table, table_for(index)))

        await self.app.push_screen(Menu(heading, clip(self.setup.name_of(file), 140), options, cursor, choose))

    # Finishing

    async def action_proceed(self) -> None:
        if not self.setup.is_surveyed and not self.setup.steps.busy:
            self.setup.start()  # The survey has failed, and its cause may have been mended.
        elif self._is_first and "format" not in self.setup.changed_settings:
            await self.action_choose_consumer()
        else:
            self.setup.save(self._on_saved)

    async def action_choose_consumer(self) -> None:
        setup = self.setup
        if setup.is_surveyed:  # Otherwise the saving checks this, so that a quick second enter is not lost.
            await setup.steps.finish()
            if not setup.check_ready():
                return
        choices, cursor = consumers_for(setup.settings.updated(setup.changed_settings))

        def choose(index: int) -> None:
            setup.changed_settings |= {"format": choices[index].format, "use": choices[index].use}
            setup.save(self._on_saved)

        options = [Option(choice.title, f"{choice.format}, cut for {choice.use}") for choice in choices]
        preface = "This sets the format of exports, and where each list is cut."
        await self.app.push_screen(Menu("What will load the lexicon?", preface, options, cursor, choose))

    def action_back(self) -> None:
        if self._is_first:
            self.setup.messages.dismiss_failure()
        else:
            self.action_close()
