"""One side may link to a note that the other has renamed meanwhile."""

from collections.abc import Mapping

from jacked.base import files, git
from jacked.core import layout
from jacked.features.links import moving
from jacked.features.links.resolving import Resolver
from jacked.features.sync.sides import Side


def follow_renames(here: Side, there: Side, merged: Mapping[str, bytes | None]) -> dict[str, bytes]:
    """The files whose links have to be rewritten, once `merged` is applied to the remote's tree."""
    if not (here.left or there.left):
        return {}
    pages = {
        path: data
        for path in {*merged, *there.changed}
        if layout.kind_of(path) in ("note", "hot") and not path.startswith(layout.FORGOTTEN)
        if (data := merged[path] if path in merged else there.read(path)) and b"]" in data
    }
    names = {name for data in pages.values() for name in moving.linked_names(files.decode(data))}
    wanted = [(side, path) for side in (here, there) for path in side.left if moving.link_name(path) in names]
    if not wanted:
        return {}
    listed = git.output(there.repo.path, "ls-tree", "-r", "-z", "--name-only", there.tip).split("\0")
    paths = {p for p in (*listed, *merged) if merged.get(p, b"") is not None and layout.FORGOTTEN not in p}
    moves = {
        old: new for side, old in wanted if old not in paths and (new := side.locate(old)) and new in paths
    }
    before, after, changes = Resolver({*paths, *moves}), Resolver(paths), {}
    for path, data in pages.items() if moves else ():
        text = files.decode(data, exact=True)
        if (new := moving.rewritten(text, path, moves, before, after)) != text:
            changes[path] = files.encode(new, like=data)
    return changes
