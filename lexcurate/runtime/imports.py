"""Imports that are started early, so that a core does not stand idle while they load."""

import contextlib
import importlib
import sys
import threading


def import_in_background(module_name: str) -> None:
    """Start importing a module. A later `import` of it waits until that is done, or raises its error."""

    def load() -> None:
        with contextlib.suppress(Exception):
            importlib.import_module(module_name)

    if module_name not in sys.modules:
        threading.Thread(target=load, name=f"import {module_name}").start()
