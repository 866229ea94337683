from jacked.base import text
from jacked.core.upkeep import ReviewItem
from jacked.core.view import View
from jacked.features.skills import graduating, shelf


def items(view: View) -> list[ReviewItem]:
    drafts = [skill.card for skill in shelf.listed(view) if skill.is_draft and not skill.card.team]
    return [
        *(
            ReviewItem(
                "graduation",
                c.id,
                c.title,
                f"{why}: it could be a skill",
                f"jacked rule graduate {text.quoted(c.id)}",
            )
            for c, why in graduating.ripe(view)
        ),
        *(
            ReviewItem(
                "candidate", c.id, c.title, "a drafted skill", f"jacked review accept {text.quoted(c.id)}"
            )
            for c in drafts
        ),
    ]
