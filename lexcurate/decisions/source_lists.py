"""Which entries the lists' source files hold, before any edit. The order of some edits can be told only from that."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.sources.inputs import read_entries
from lexcurate.sources.lists import list_files
from lexcurate.storage.cache import Cache
from lexcurate.text.keys import Folding, identity

_RESULT_FILE = "identities.json"


@dataclass(frozen=True)
class SourceLists:
    """A workspace's lists as their files have them."""

    layout: Layout
    settings: Settings
    cache: Cache

    def find_listed(self, name: str, identities: Collection[str]) -> set[str]:
        """Return those of the identities that a list's files hold. The answer is cached, as it takes a whole read."""
        paths = list_files(self.layout.gazetteers, self.settings.encoding).get(name, [])
        options = self.settings.read_options("lists", name)
        folding = Folding(case=name not in self.settings.case_sensitive)
        wanted = sorted(identities)

        def build(folder: Path) -> None:
            listed: set[str] = set()
            for path in paths:
                for batch in read_entries(path, options, name=name):
                    batch_identities = identity(batch["entry"], folding)
                    listed.update(batch_identities.filter(batch_identities.is_in(wanted)))
            (folder / _RESULT_FILE).write_text(json.dumps(sorted(listed)))

        files = [[path.name, self.cache.fingerprint(path)] for path in paths]
        folder = self.cache.result("listed", name, [files, vars(options), vars(folding), wanted], build)
        return set(json.loads((folder / _RESULT_FILE).read_text()))
