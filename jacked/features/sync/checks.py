from jacked.base import state
from jacked.core import remotes
from jacked.core.upkeep import Diagnosis
from jacked.core.view import View
from jacked.features.sync import conflicts


def diagnoses(view: View) -> list[Diagnosis]:
    found = [
        Diagnosis(
            "warning", f"A merge kept two versions of {note.id}.", "`jacked review` shows how to settle it."
        )
        for note, _ in conflicts.open_pairs(view.catalog)
    ]
    remote, last = remotes.of(view.vault.path), state.read()
    if remote is None:
        return found
    if cause := last.get("last_sync_error"):
        hint = str(last.get("last_sync_hint") or "Run `jacked sync`.")
        return [*found, Diagnosis("warning", f"The last sync failed: {cause}", hint)]
    if not last.get("sync_pushes"):
        return [
            *found,
            Diagnosis("warning", f"Nothing is sent to {remote.shown} yet.", "Run `jacked sync` once."),
        ]
    return [*found, Diagnosis("ok", f"The vault syncs with {remote.shown}.")]
