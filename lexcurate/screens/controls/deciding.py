"""Deciding, selecting and editing."""

from functools import partial

from lexcurate.screens.controls.base import Controls


class DecidingControls(Controls):
    async def action_decide(self, action: str) -> None:
        review = self._bench.review
        if review and review.selecting.in_use:
            review = await self.settled()
        if review and review.selecting.rows:
            from lexcurate.screens.dialogs.confirm import ConfirmDialog

            name, rows = review.table.sheet.spec.list, review.selecting.rows
            entries = await review.table.sheet.picked(sorted(rows))
            decide = partial(review.selecting.decide, entries, action)
            await self.app.push_screen(ConfirmDialog(action, name, entries, decide))
        elif review:
            review.verdicts.decide(action)

    def action_undo(self) -> None:
        if review := self._bench.review:
            review.verdicts.undo()

    def action_redo(self) -> None:
        if review := self._bench.review:
            review.verdicts.redo()

    def action_select(self, what: str) -> None:
        if review := self._bench.review:
            review.selecting.select(what)

    def action_extend(self, rows: int) -> None:
        if review := self._bench.review:
            review.selecting.extend(lambda table: table.cursor + rows)

    async def action_side_by_side(self) -> None:
        if (review := await self.settled()) and (entry := await review.current()):
            from lexcurate.screens.dialogs.overlap import OverlapDialog

            decide = partial(review.verdicts.decide_each, review.table.sheet)
            await self.app.push_screen(OverlapDialog(await review.verdicts.holders(entry), decide))

    async def action_edit(self, action: str) -> None:
        if not (review := await self.settled()):
            return
        from lexcurate.screens.dialogs.edit import EditDialog, MoveDialog

        name, entry = review.table.sheet.spec.list, await review.current()
        if action == "add":
            await self.app.push_screen(EditDialog(action, name, "", partial(review.editing.add, name)))
        elif entry is None:
            self._bench.say("There is no entry here to edit.")
        elif action != "move":
            start = await review.editing.suggestion(entry, action)
            await self.app.push_screen(
                EditDialog(action, entry.entry, start, partial(review.editing.edit, entry, action))
            )
        elif others := [other for other in review.overview.selection.lists if other != name]:
            await self.app.push_screen(MoveDialog(entry.entry, others, partial(review.editing.edit, entry, action)))
        else:
            self._bench.say("There is no other list to move it to.")
