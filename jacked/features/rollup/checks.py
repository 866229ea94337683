from jacked.core.upkeep import Diagnosis
from jacked.core.view import View
from jacked.features.rollup import rolling


def diagnoses(view: View) -> list[Diagnosis]:
    return [
        Diagnosis("warning", f"{path} cannot be rolled up: {reason}.", "Put it right in an editor.")
        for path, reason in rolling.plan(view.vault).kept.items()
    ]
