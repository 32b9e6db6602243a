"""Results that are worked out from a store or a ranked list, and kept on that object.

Every decision rebuilds the open view, so whatever does not depend on decisions must not be computed again.
`functools.lru_cache` would do that too, but it holds its arguments, and with them the mapped files of stores and
rankings that have been replaced. A memo is freed along with its owner.
"""

import functools
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, TypeVarTuple


class _HasMemos(Protocol):
    """A `Store` or a `RankedList`."""

    @property
    def memos(self) -> dict[object, Any]: ...


Owner = TypeVar("Owner", bound=_HasMemos)
Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_ABSENT: Any = object()


class memoise:
    """A decorator that keeps a function's results in the `memos` of its first argument, their owner.

    At most `limit` results are kept over all owners together, so memory does not grow with the number of lists. The
    least recently used goes first. The other arguments must be hashable, and are kept alive with the result: pass
    another store's folder, and not that store.
    """

    def __init__(self, *, limit: int) -> None:
        self._limit = limit
        # By the owner's id, as two stores of one folder are equal but each has its own memos.
        self._recent: OrderedDict[tuple[int, object], weakref.ref[_HasMemos]] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, compute: Callable[[Owner, *Arguments], Result]) -> Callable[[Owner, *Arguments], Result]:
        @functools.wraps(compute)
        def recall(owner: Owner, *arguments: *Arguments) -> Result:
            call = (compute, arguments)
            result = owner.memos.get(call, _ABSENT)
            if result is _ABSENT:
                result = compute(owner, *arguments)
            self._keep(owner, call, result)
            return result

        return recall

    def _keep(self, owner: _HasMemos, call: object, result: object) -> None:
        """Store a result as the most recently used, and drop the oldest if there are too many."""
        with self._lock:
            owner.memos[call] = result
            self._recent[id(owner), call] = weakref.ref(owner)
            self._recent.move_to_end((id(owner), call))
            if len(self._recent) > self._limit:
                self._drop_oldest()

    def _drop_oldest(self) -> None:
        (_, call), reference = self._recent.popitem(last=False)
        owner = reference()
        if owner is not None:
            owner.memos.pop(call, None)
