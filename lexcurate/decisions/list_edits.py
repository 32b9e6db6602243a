"""What the decision log's edits do to the lists as they are read. The source files stay as they are."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, field

import polars as pl

from lexcurate.decisions.edit_history import Edit, EntryId, reconstruct_edits
from lexcurate.decisions.edit_order import FindListed, in_order_made
from lexcurate.decisions.records import ADDS_SYNONYM, HIDES_SYNONYM


@dataclass
class Amendment:
    """What edits have given one entry, or taken from it."""

    entry: str
    """Its spelling. If the list has lost that, the amendment passes to another with the same key."""
    own_rows: list[str] = field(default_factory=list)
    """The hidden identities of the same list whose rows it takes over, with their weights, synonyms, ids and cells."""
    moved_rows: list[EntryId] = field(default_factory=list)
    """The same, for entries in the files of other lists."""
    merged_names: list[str] = field(default_factory=list)
    """The entries that were merged under it, which are now its synonyms."""
    removed_synonyms: list[str] = field(default_factory=list)
    added_synonyms: list[str] = field(default_factory=list)
    """Oldest first. One that is among the removed ones too is kept."""


@dataclass
class ListEdits:
    """The net effect of all the edits on one list."""

    hidden: set[str] = field(default_factory=set)
    """The identities to pass over in the source. The added ones are among them, so that an edit's spelling wins."""
    added: dict[str, str] = field(default_factory=dict)
    """The entries to read as if the source had them, by identity."""
    amendments: dict[str, Amendment] = field(default_factory=dict)
    """By the entry's identity."""

    def as_json(self) -> list[object]:
        """Return plain values that tell these edits from any others, for the cache."""
        amendments = {identity: asdict(amendment) for identity, amendment in self.amendments.items()}
        return [sorted(self.hidden), self.added, amendments]

    def remove(self, old_identity: str) -> None:
        self.hidden.add(old_identity)
        self.added.pop(old_identity, None)

    def add(self, new_identity: str, entry: str) -> None:
        self.remove(new_identity)
        self.added[new_identity] = entry

    def has_removed(self, identity: str) -> bool:
        return identity in self.hidden and identity not in self.added

    def amend(self, identity: str, entry: str) -> Amendment:
        """Return an entry's amendment, which is an empty one at first."""
        return self.amendments.setdefault(identity, Amendment(self.added.get(identity, entry)))

    def heirs_of_moved_rows(self) -> dict[str, list[tuple[str, str]]]:
        """Return, for each list that rows come from, pairs of their identity there and their entry's identity here."""
        pairs = defaultdict(list)
        for heir, amendment in sorted(self.amendments.items()):
            for source in amendment.moved_rows:
                pairs[source.list].append((source.identity, heir))
        return dict(sorted(pairs.items()))


def list_edits(
    live: pl.DataFrame,
    case_sensitive: Collection[str],
    history: pl.DataFrame,
    find_listed: FindListed,
) -> dict[str, ListEdits]:
    """Return the net edits of each edited list, from `DecisionLog.live` and `DecisionLog.edit_history`.

    Edits apply in the order in which they were made, so one can build on another, or turn it back.
    """
    ordered = in_order_made(reconstruct_edits(live, history, case_sensitive), find_listed)
    lists: dict[str, ListEdits] = defaultdict(ListEdits)
    belongings = _Belongings()
    for edit in _without_corrected(ordered):
        if edit.removes:
            lists[edit.removes.list].remove(edit.removes.identity)
        if edit.creates:
            lists[edit.creates.list].add(edit.creates.identity, edit.spelling)
        belongings.follow(edit)

    for entry, holding in belongings.held.items():
        _amend_with_holding(lists[entry.list], entry, holding)
    _amend_with_synonyms(lists, live)
    return dict(lists)


def _without_corrected(ordered: list[Edit]) -> list[Edit]:
    """Leave out each placement that a later one corrected, by sending the same entry elsewhere.

    If the entry had been put back between the two, the later one is about that new entry, and both stand.
    """
    corrected = set()
    sent_away_by: dict[EntryId, Edit] = {}
    for edit in ordered:
        if edit.removes:
            earlier = sent_away_by.get(edit.removes)
            if earlier and not earlier.is_live:
                corrected.add(earlier)
            sent_away_by[edit.removes] = edit
        if edit.creates:
            sent_away_by.pop(edit.creates, None)
    return [edit for edit in ordered if edit not in corrected]


@dataclass
class _Holding:
    """What goes with an entry wherever edits send it."""

    spelling: str
    rows: set[EntryId]
    """The entries in the source files whose rows it has."""
    merged_names: list[str] = field(default_factory=list)

    def take(self, other: "_Holding") -> None:
        self.rows |= other.rows
        self.merged_names += other.merged_names


class _Belongings:
    """Follows the source files' rows, and the names of merged entries, from one edit to the next."""

    def __init__(self) -> None:
        self.held: dict[EntryId, _Holding] = {}
        """For the entries that edits have touched, and that are still there."""
        self._departures: dict[EntryId, tuple[Edit, _Holding]] = {}
        """For the others, the edit that sent each away, and what it took along."""
        self._touched: set[EntryId] = set()

    def follow(self, edit: Edit) -> None:
        if edit.removes is None:
            assert edit.creates
            self._add(edit.creates, edit.spelling)
            return

        leaving = self._holding(edit.removes, edit.spelling)
        del self.held[edit.removes]
        self._departures[edit.removes] = edit, leaving
        if edit.creates:
            self._departures.pop(edit.creates, None)
            self._holding(edit.creates, edit.spelling).take(leaving)
        elif edit.joins and (target := self._present_form(edit.joins)):
            holding = self._holding(target, edit.joins_spelling)
            holding.take(leaving)
            holding.merged_names.append(edit.spelling)

    def _add(self, entry: EntryId, spelling: str) -> None:
        """Put an entry in. One that was moved is then in both lists with its rows, and a merged one takes them back."""
        holding = self._holding(entry, spelling)
        if entry not in self._departures:
            return
        edit, taken = self._departures.pop(entry)
        if edit.action != "respell":
            holding.rows |= taken.rows
        if edit.joins and (target := self._present_form(edit.joins)) and target != entry:
            self._holding(target, edit.joins_spelling).rows -= taken.rows

    def _holding(self, entry: EntryId, spelling: str) -> _Holding:
        """Return what an entry has, which is its own rows until an edit has touched it."""
        if entry not in self.held:
            self.held[entry] = _Holding(spelling, set() if entry in self._touched else {entry})
            self._touched.add(entry)
        return self.held[entry]

    def _present_form(self, entry: EntryId) -> EntryId | None:
        """Return what has become of an entry, or None if two reviewers have each merged one under the other."""
        visited = set()
        while entry in self._departures:
            edit, _ = self._departures[entry]
            destination = edit.creates or edit.joins
            if entry in visited or destination is None:
                return None
            visited.add(entry)
            entry = destination
        return entry


def _amend_with_holding(edits: ListEdits, entry: EntryId, holding: _Holding) -> None:
    own_rows = {source.identity for source in holding.rows if source.list == entry.list}
    amendment = edits.amend(entry.identity, holding.spelling)
    amendment.own_rows = sorted(own_rows & edits.hidden)  # A row that is not hidden is read as usual.
    amendment.moved_rows = sorted(source for source in holding.rows if source.list != entry.list)
    amendment.merged_names = list(dict.fromkeys(holding.merged_names))


def _amend_with_synonyms(lists: dict[str, ListEdits], live: pl.DataFrame) -> None:
    records = live.filter(ADDS_SYNONYM | HIDES_SYNONYM).sort("time", "value", "entry")
    for name, identity, entry, action, value in records.select("list", "identity", "entry", "action", "value").rows():
        if lists[name].has_removed(identity):
            continue  # The edit that sent the entry away recorded its synonyms again where it went.
        amendment = lists[name].amend(identity, entry)
        synonyms = amendment.added_synonyms if action == "synonym" else amendment.removed_synonyms
        synonyms.append(value)
