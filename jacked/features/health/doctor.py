import re
from types import ModuleType

from jacked.base import clock, parts, problems
from jacked.base.errors import JackedError
from jacked.core.upkeep import Diagnosis
from jacked.core.view import View


def examine(view: View) -> list[Diagnosis]:
    """Every feature's diagnoses, the vault's own first."""
    modules = sorted(parts.named("checks"), key=lambda module: ".health." not in module.__name__)
    return [diagnosis for module in modules for diagnosis in _diagnoses_of(module, view)]


def repair(view: View) -> tuple[list[str], list[Diagnosis]]:
    """Do every safe fix, then look again. Gives what was put right, and how things now stand."""
    tried, failures = [], []
    for diagnosis in examine(view):
        if diagnosis.fix and diagnosis.level != "ok":
            try:
                diagnosis.fix()
                tried.append(diagnosis.message)
            except (JackedError, OSError) as error:
                failures.append(_failure("A repair failed", error))
    now = examine(View(view.vault, view.folder))
    left = {_timeless(diagnosis.message) for diagnosis in now}
    return [message for message in tried if _timeless(message) not in left], now + failures


def _timeless(message: str) -> str:
    """The same failure at a later time is not mended."""
    return re.sub(clock.STAMP, "", message)


def _diagnoses_of(module: ModuleType, view: View) -> list[Diagnosis]:
    try:
        return list(module.diagnoses(view))
    except Exception as error:  # on a damaged vault, one check's failure must not hide the others
        return [_failure(f"The {module.__name__.split('.')[-2]} check could not run", error)]


def _failure(what: str, error: Exception) -> Diagnosis:
    return Diagnosis("problem", f"{what}: {problems.describe(error)}", getattr(error, "hint", ""))
