from jacked.base import text
from jacked.core.upkeep import ReviewItem
from jacked.core.view import View
from jacked.features.rules import guards, scores


def items(view: View) -> list[ReviewItem]:
    found = [guard for guard in guards.in_scope(view) if guard.is_on]
    totals = scores.of(found) if found else {}
    return [
        ReviewItem(
            "annoying-guard",
            guard.card.id,
            guard.card.title,
            f"its guard fired {score['fired']} times and was overridden {score['overridden']} times",
            f"jacked edit {text.quoted(guard.card.id)}",
        )
        for guard in found
        if scores.only_annoys(score := totals[guard.card.id])
    ]
