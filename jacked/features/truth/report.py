from jacked.base import clock, state, text
from jacked.core.upkeep import Report
from jacked.core.view import View
from jacked.features.truth import drift, settings


def report(view: View) -> Report:
    machine = state.read()
    added, limit = drift.added(machine), int(settings.GROOM_AFTER.number(view.vault))
    last, is_due = machine.get("last_groomed"), 0 < limit <= added
    said = f"{text.count(added, 'note')} added " + (
        f"since grooming on {clock.local(last)[:10]}" if last else "so far"
    )
    data = {"drift": {"added": added, "threshold": limit, "due": is_due, "last_groomed": last}}
    return Report(data, [("drift", said + ("; time for `jacked review`" if is_due else ""))])
