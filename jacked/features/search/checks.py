"""What `doctor` says about the search index."""

from jacked.base import text
from jacked.base.errors import JackedError
from jacked.core.search import writing
from jacked.core.search.reading import Reader
from jacked.core.upkeep import Diagnosis
from jacked.core.view import View
from jacked.features.search import settings
from jacked.features.search.meaning import model

# A prompt hook reads this many changed files by itself.
_MANY = 150


def diagnoses(view: View) -> list[Diagnosis]:
    return _of_index(view) + (_of_model() if settings.SEMANTIC.is_on(view.vault) else [])


def _of_model() -> list[Diagnosis]:
    try:
        model.require_extra()
    except JackedError as error:
        return [Diagnosis("warning", error.message, error.hint)]
    if not model.is_here():
        return [
            Diagnosis(
                "warning", "The model for search by meaning is not downloaded.", "Run `jacked reindex`."
            )
        ]
    return [Diagnosis("ok", f"Search by meaning uses {model.NAME}.")]


def _of_index(view: View) -> list[Diagnosis]:
    reader = Reader(view)
    if len(reader.waiting) < _MANY:
        return [Diagnosis("ok", "Search and recall see every note.")]
    waiting = text.count(len(reader.waiting), "file")
    state = "is missing, damaged or outdated" if reader.is_missing else f"is {waiting} behind"
    return [
        Diagnosis(
            "warning",
            f"The search index {state}, so prompts may not bring up every note.",
            "The worker or the next search puts it right, and so does `jacked reindex`.",
            lambda: writing.update(view.vault, view.catalog, wait=60),
        )
    ]
