"""Notes and their links as a JSON Canvas, which Obsidian opens."""

import json
import re
import zlib
from itertools import islice
from typing import Any

from jacked.base import text
from jacked.core import layout
from jacked.core.catalog.queries import ANY
from jacked.core.notes.note import Card
from jacked.core.view import View
from jacked.features.exports import arranging
from jacked.features.exports.arranging import HEIGHT, WIDTH
from jacked.features.exports.made import Made
from jacked.features.links import graph

MARK = '{\n "generator": "jacked export"'
LIMIT = 500
_COLOURS = {"rule": "1", "lesson": "2", "preference": "3", "convention": "4", "decision": "5", "vision": "6"}


def make(view: View, *, in_vault: bool) -> Made:
    """In the vault a card is the note itself. Elsewhere it could not find its file, so it holds the note's gist."""
    cards = view.catalog.each(view.scope, skip_types=("hot", *layout.RECORDS), status=ANY[:-1])
    cards = (card for card in cards if not card.team)
    shown = {card.path: card for card in islice(cards, LIMIT)}
    total = len(shown) + sum(1 for _ in cards)
    links: dict[tuple[str, str], str] = {}
    for link in graph.every_link(view.catalog):
        if link.source in shown and link.path in shown and link.path and link.path != link.source:
            links[link.source, link.path] = link.key or links.get((link.source, link.path), "")
    for (old, new), key in list(links.items()):
        if key == "superseded_by" and (new, old) in links:  # both notes say it, and one arrow is enough
            del links[old, new]
    kinds = {path: card.type for path, card in shown.items()}
    spots, frames = arranging.arrange(kinds, list(links), {path: card.title for path, card in shown.items()})
    nodes = [{"id": _id(f"frame {number}"), "type": "group", **frame} for number, frame in enumerate(frames)]
    nodes += [_node(card, *spots[path], in_vault) for path, card in shown.items()]
    edges = [_edge(source, target, key, spots) for (source, target), key in links.items()]
    canvas = {"generator": "jacked export", "nodes": nodes, "edges": edges}
    notices = [f"It shows the {LIMIT} most important of {total:,} notes."] if total > LIMIT else []
    return Made([json.dumps(canvas, indent=1, ensure_ascii=False), "\n"], len(shown), notices)


def _id(name: str) -> str:
    data = name.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def _node(card: Card, x: int, y: int, in_vault: bool) -> dict[str, Any]:
    node: dict[str, Any] = {"id": _id(card.path), "x": x, "y": y, "width": WIDTH, "height": HEIGHT}
    if card.status == "current" and card.type in _COLOURS:
        node["color"] = _COLOURS[card.type]
    if in_vault:
        return node | {"type": "file", "file": card.path}
    title = re.sub(r"[\[\]|<*]", " ", text.clip(card.title, 90))
    gist = re.sub(r"<|!(?=\[)", r"\\\g<0>", card.gist)
    state = card.type if card.status == "current" else f"{card.type}, {card.status}"
    return node | {"type": "text", "text": f"**[[{card.id}|{title}]]**\n*{state}*\n\n{gist}".rstrip()}


def _edge(source: str, target: str, key: str, spots: dict[str, tuple[int, int]]) -> dict[str, str]:
    (x, y), (to_x, to_y) = spots[source], spots[target]
    if x != to_x:
        sides = ("right", "left") if x < to_x else ("left", "right")
    elif abs(y - to_y) < 2 * HEIGHT:
        sides = ("bottom", "top") if y < to_y else ("top", "bottom")
    else:
        sides = ("right", "right")  # around the cards in between
    edge = {"id": _id(f"{source}>{target}"), "fromNode": _id(source), "fromSide": sides[0]}
    return (
        edge | {"toNode": _id(target), "toSide": sides[1]} | ({"label": key.replace("_", " ")} if key else {})
    )
