import os

from jacked.core.upkeep import Diagnosis
from jacked.core.view import View
from jacked.features.teams import membership


def diagnoses(view: View) -> list[Diagnosis]:
    found = []
    for team in membership.listed():
        if error := team.last_update.get("error"):
            found.append(
                Diagnosis("warning", f"Team {team.name}: {error}", str(team.last_update.get("hint") or ""))
            )
        elif not os.path.isdir(f"{team.folder}/.git"):
            message = f"The clone of team {team.name} is missing."
            found.append(Diagnosis("problem", message, "Run `jacked sync`.", _clone_again))
    return found


def _clone_again() -> None:
    for error in membership.update_all().values():
        raise error
