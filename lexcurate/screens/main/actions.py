"""The main screen's keys that decide, mark and edit, and those that open a queue.

Each dialog is imported when it opens, for start-up time.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import StyledScreen

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.screens.state.review import Review


class EntryActions(StyledScreen):
    """The keys of `MainScreen` that act on entries and queues. Until there is a ranking, most keys do nothing."""

    def __init__(self, state: AppState, classes: str) -> None:
        super().__init__(classes=classes)
        self.state = state

    # Deciding

    async def action_decide(self, verdict: str) -> None:
        """Decide the marked rows if there are any, and otherwise the entry at the cursor."""
        review = self._review_for_key(is_about_entry=True)
        is_just_ranked = self.state.first_look.has_just_ended
        if review and (review.marked.in_use or is_just_ranked):
            review = await self._review_after_earlier_keys()
        if review is None:
            return

        if review.marked.rows:
            await self._confirm_marked(review, verdict)
        elif not is_just_ranked or await self._is_at_entry_last_seen(review):
            review.commands.decide(verdict)
        else:
            refusal = "Not decided: the ranking has just moved the rows."
            self.state.messages.say(f"{refusal} Look, and press the key again.", refusal, role="doubt")

    async def _is_at_entry_last_seen(self, review: Review) -> bool:
        entry = await review.viewport.read_current()
        return entry is not None and self.state.first_look.may_decide(entry.entry)

    async def _confirm_marked(self, review: Review, verdict: str) -> None:
        from lexcurate.screens.dialogs.confirm import ConfirmDialog

        cache = review.viewport.cache
        refs = await cache.read_refs(sorted(review.marked.rows))
        decide = partial(review.commands.decide_marked, refs, verdict)
        await self.app.push_screen(ConfirmDialog(verdict, cache.spec.list, refs, decide))

    async def action_decide_in_all_lists(self) -> None:
        review = await self._review_after_earlier_keys()
        if review and (entry := await review.viewport.read_current()):
            from lexcurate.screens.dialogs.overlap import OverlapDialog

            decide = partial(review.commands.decide_in_lists, review.viewport.cache)
            entries = await review.read_in_every_list(entry)
            await self.app.push_screen(OverlapDialog(entries, decide))

    async def action_judge_lines(self) -> None:
        review = await self._review_after_earlier_keys()
        if review and (entry := await review.viewport.read_current()):
            from lexcurate.screens.dialogs.log_lines import LogLinesDialog

            if lines := await review.read_log_lines(entry):
                self.app.clear_notifications()
                await self.app.push_screen(LogLinesDialog(self.state, review, entry, lines))
            else:
                self.state.messages.say(f"The logs never mention “{entry.entry}”.")

    async def action_show_effects(self) -> None:
        if review := await self._review_after_earlier_keys():
            from lexcurate.screens.dialogs.effects import EffectsDialog

            self.app.clear_notifications()
            await self.app.push_screen(EffectsDialog(self.state, review))

    def action_undo(self) -> None:
        if review := self._review_for_key():
            review.commands.undo()

    def action_redo(self) -> None:
        if review := self._review_for_key():
            review.commands.redo()

    # Marking

    def action_mark_row(self) -> None:
        if review := self._review_for_key():
            review.marked.toggle_row()

    def action_mark_range(self) -> None:
        if review := self._review_for_key():
            review.marked.toggle_range()

    def action_extend_marks(self, offset: int) -> None:
        if review := self._review_for_key():
            review.marked.extend_range(lambda viewport: viewport.cursor + offset)

    def action_mark_all(self) -> None:
        if review := self._review_for_key():
            review.marked.mark_all()

    def action_mark_nearest(self) -> None:
        if review := self._review_for_key():
            review.marked.mark_nearest()

    # Editing

    async def action_edit(self, action: str) -> None:
        """Open the dialog for an edit: "add", "respell", "move", "merge", "synonym" or "note"."""
        review = await self._review_after_earlier_keys()
        if review is None:
            return
        from lexcurate.screens.dialogs.edit import EditDialog, MoveDialog, SynonymDialog

        list_name = review.viewport.spec.list
        if action == "add":
            await self.app.push_screen(EditDialog(action, list_name, "", partial(review.commands.add, list_name)))
            return

        entry = await review.viewport.read_current()
        if entry is None:
            self.state.messages.say("There is no entry here to edit.")
            return
        if entry.synonym_of is not None:
            self.state.messages.say(f"This stands for “{entry.synonym_of}”. Accept or reject it, or edit that entry.")
            return

        save = partial(review.commands.edit, entry, action)
        other_lists = [name for name in review.selection.lists if name != list_name]
        if action == "synonym":
            remove = partial(review.commands.edit, entry, "unsynonym")
            await self.app.push_screen(SynonymDialog(entry.entry, entry.synonyms, save, remove))
        elif action != "move":
            suggestion = await review.commands.suggest_value(entry, action)
            await self.app.push_screen(EditDialog(action, entry.entry, suggestion, save))
        elif other_lists:
            await self.app.push_screen(MoveDialog(entry.entry, other_lists, save))
        else:
            self.state.messages.say("There is no other list to move it to.")

    # Queues

    async def action_toggle_queue(self, name: str) -> None:
        """Open a queue, or leave it if it is open. The key of `next` goes to its front instead."""
        if review := self._review_for_key():
            leaves = review.views.wanted.queue == name and name != "next"
            await self._open_queue(None if leaves else name)

    async def action_choose_queue(self) -> None:
        if review := self._review_for_key():
            from lexcurate.screens.dialogs.queues import QueueMenu

            await self.app.push_screen(QueueMenu(review.views.wanted.queue, self._open_queue))

    async def _open_queue(self, name: str | None) -> None:
        """Show a queue, or for None the whole list."""
        if name == "missing":
            await self._open_missing_dialog()
        elif review := self.state.review:
            list_name = review.views.wanted.list
            if name == "next":
                list_name = review.ranking.better_list_than(list_name) or list_name
            review.views.show(list=list_name, queue=name, sort="rank", reverse=False)
            if name == "next":
                # It may have been open already, with the cursor far down, or with decided rows held at its front.
                review.move(lambda viewport: 0)
                review.reorder()
            self.state.messages.say(self._hint_for(name) if name else "")

    def _hint_for(self, queue: str) -> str:
        from lexcurate.checks.shipped.export import shipped_folder
        from lexcurate.review.queues.compared import COMPARING_QUEUES

        if queue in COMPARING_QUEUES and not shipped_folder(self.state.layout, self.state.settings.out):
            return "There is no export to compare with yet. e makes one."
        return QUEUE_KINDS[queue].hint

    async def _open_missing_dialog(self) -> None:
        if review := await self._review_after_earlier_keys():
            from lexcurate.screens.dialogs.missing import MissingDialog

            await self.app.push_screen(MissingDialog(self.state, review))

    # What the actions share

    def _review_for_key(self, *, is_about_entry: bool = False) -> Review | None:
        """Return the review, for a key that needs one. Over unranked rows, say why the key does nothing."""
        if unranked := self.state.first_look.rows:
            unranked.refuse(is_about_entry=is_about_entry)
        return self.state.review

    async def _review_after_earlier_keys(self) -> Review | None:
        """Return the review once the earlier keys have acted, as a dialog is about what they leave.

        Return None if one of them failed, or if there is no ranking.
        """
        all_succeeded = await self.state.finish_steps()
        return self._review_for_key() if all_succeeded else None
