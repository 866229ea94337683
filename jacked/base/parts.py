"""How a feature joins the worker, the hooks, `status` or `doctor`: by having a module of the right name."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_FEATURES = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "features")
_NAMES: dict[str, list[str]] = {}


def named(part: str) -> list[ModuleType]:
    """The module `jacked.features.<feature>.<part>` of every feature that has one, by feature name."""
    if part not in _NAMES:
        having = (one for one in os.listdir(_FEATURES) if os.access(f"{_FEATURES}/{one}/{part}.py", os.F_OK))
        _NAMES[part] = [f"jacked.features.{feature}.{part}" for feature in sorted(having)]
    for name in _NAMES[part]:
        __import__(name)
    return [sys.modules[name] for name in _NAMES[part]]
