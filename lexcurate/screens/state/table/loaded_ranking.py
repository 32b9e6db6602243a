"""A ranking as the app takes it from the worker, with everything read that the event loop will ask of it."""

from dataclasses import dataclass, replace

from lexcurate.core.evidence_report import EvidenceReport
from lexcurate.core.expected import Expectation
from lexcurate.core.settings import Settings
from lexcurate.evidence.files_report import FileSummary, files_read
from lexcurate.ranking.expectations import Expectations
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.ranking.summary import evidence_report, warnings
from lexcurate.review.outlook import Outlooks
from lexcurate.screens.state.last_ranking import RankingJson


@dataclass(frozen=True)
class ListTotals:
    """How many entries a list keeps, has in all, and has a decision on."""

    name: str
    kept: int
    total: int
    reviewed: int


@dataclass(frozen=True)
class LoadedRanking:
    """A selection with its warnings and its decided rows. Making one reads files, so do that in a thread."""

    selection: Selection
    warnings: list[str]
    decided_rows: dict[str, frozenset[int]]
    """By the list's name."""
    expected: Expectations | None
    """None while the worker has yet to answer for this budget."""
    outlooks: Outlooks | None
    """Likewise."""
    evidence_report: EvidenceReport

    @classmethod
    def from_json(cls, answer: RankingJson, previous: "LoadedRanking | None", settings: Settings) -> "LoadedRanking":
        """Load the worker's answer, using again whatever `previous` has loaded and is unchanged."""
        selection = Selection.from_json(answer, previous.selection if previous else None)
        return cls.from_selection(
            selection, Expectations(**answer["expected"]), Outlooks(**answer["outlooks"]), settings
        )

    @classmethod
    def from_selection(
        cls, selection: Selection, expected: Expectations | None, outlooks: Outlooks | None, settings: Settings
    ) -> "LoadedRanking":
        """Load a ranking under the budget in `settings`, which may have changed since the worker was asked."""
        kept_before = selection.kept
        selection = under_budget_of(settings, selection)
        if selection.kept != kept_before:  # This also shares the budget here, rather than on the event loop.
            expected = outlooks = None

        decided_rows = {}
        for name, ranked in selection.lists.items():
            # The cache drops old rankings, and the user may cancel the newer ones.
            ranked.open_files()
            decided = ranked.verdicts.drop_nulls("decision")
            decided_rows[name] = frozenset(decided["row"].to_list())
        return cls(selection, warnings(selection), decided_rows, expected, outlooks, evidence_report(selection))

    def expected_of(self, list_name: str | None) -> Expectation | None:
        """Return what to expect of a list, or of all for None, if that is known yet."""
        if self.expected is None:
            return None
        return self.expected.overall if list_name is None else self.expected.lists[list_name]

    def better_list_than(self, list_name: str) -> str | None:
        """Return the list in which review pays clearly more than in this one, if there is any."""
        if self.outlooks is None or list_name not in self.outlooks.lists:
            return None
        return self.outlooks.better_list_than(list_name)

    def has_same_rows(self, other: "LoadedRanking") -> bool:
        """Return whether a row means the same entry in both rankings. It does not once the inputs have changed."""
        return self._stores() == other._stores()

    def files_read(self) -> list[FileSummary]:
        """Return a record of each input file, with what was read, merged and skipped in it."""
        return files_read(self.selection.evidence)

    def _stores(self) -> dict[str, Store]:
        return {name: ranked.store for name, ranked in self.selection.lists.items()}


def under_budget_of(settings: Settings, selection: Selection) -> Selection:
    """Return a ranking under the budgets and bins of some settings, unless they would rank it otherwise."""
    if settings.for_ranking() == selection.settings.for_ranking():
        return replace(selection, settings=settings)
    return selection
