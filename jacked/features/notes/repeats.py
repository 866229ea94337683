"""What `add` says about the notes that are already there."""

from collections.abc import Collection

from jacked.base import text
from jacked.base.errors import JackedError
from jacked.core.notes.note import Card
from jacked.core.store import actor
from jacked.core.store.change import Change
from jacked.features.truth import neighbours, supersession, tombstones


def check(
    change: Change, area: str, title: str, body: str, *, replaced: Collection[str], allow_duplicate: bool
) -> tuple[list[str], list[str]]:
    """Refuse a duplicate. Otherwise give notices, and the ids of the notes that the new one may rival."""
    session = actor.current().session
    near = neighbours.around(change, area, title, body, session)
    if near.same and near.same.id not in replaced and not allow_duplicate:
        raise JackedError(
            "duplicate",
            f"A note already says this: {_shown(near.same)}",
            f"Replace it with --supersedes {text.quoted(near.same.id)},"
            f" change it with `jacked edit {text.quoted(near.same.id)}`, or keep both with --allow-duplicate.",
        )
    notices = (
        [_retired(change, near.retired)]
        if near.retired and not (replaced and near.retired.status != "forgotten")
        else []
    )
    others = [card for card in (*near.rivals, *near.fresh) if card.id not in replaced]
    for card in others:
        is_fresh = neighbours.is_from_another_session(change.vault, card, session)
        lead = (
            "Another session has just written on this"
            if is_fresh
            else "Another note seems to answer the same question"
        )
        notices.append(f"{lead}: {_shown(card)}")
    return notices, [card.id for card in others]


def _shown(card: Card) -> str:
    mark = ", unreviewed" if card.status == "candidate" else ""
    return f'{card.id} ("{text.clip(card.title, 140)}"{mark}): {card.gist}'


def _retired(change: Change, card: Card) -> str:
    if card.status == "forgotten":
        reason = f" The reason was: {text.clip(card.value('reason'), 300)}" if card.value("reason") else ""
        return f"A note like this was forgotten on {card.updated} ({tombstones.old_id(card)}).{reason}"
    if latest := supersession.replacement(change.catalog, card):
        return f"This is what {card.id} said before it was superseded by {_shown(latest)}"
    return f"{card.id} said the same, and is {card.status}."
