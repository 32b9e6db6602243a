"""The commands that compare exports, and guard them in CI."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
