from jacked.base import text
from jacked.core.upkeep import Report
from jacked.core.view import View
from jacked.features.backups import shelf


def report(view: View) -> Report:
    backups = shelf.kept()
    before = shelf.yardstick(backups)
    if before is None:
        return Report({"last_backup": None}, [])
    lines = [
        (
            "last backup",
            f"{backups[0].time}, {text.count(backups[0].notes, 'note')}; {len(backups)} kept",
        )
    ]
    if shelf.has_shrunk(before, notes := shelf.notes_now(view.catalog)):
        lines.append(("shrunk", " ".join(shelf.warning(before, notes))))
    return Report({"last_backup": backups[0].time}, lines)
