"""Finding jacked's modules by their names. Python's search lists each folder, and tries five endings on each name."""

from __future__ import annotations

import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader  # `importlib.machinery` has both, but is slow to load

_ABOVE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("jacked."):
            return None
        stem = f"{_ABOVE}/{name.replace('.', '/')}"
        for file, folders in ((f"{stem}.py", None), (f"{stem}/__init__.py", [stem])):
            if os.access(file, os.F_OK):
                spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
                spec.submodule_search_locations, spec.has_location = folders, True
                return spec
        return None


def find_directly() -> None:
    sys.meta_path.insert(0, _Finder)
