"""Syncing across a purge. The old history is never merged or pushed, since it still holds the secret."""

from dataclasses import dataclass

import pygit2

from jacked.base import files, git, secrets, state
from jacked.base.errors import JackedError
from jacked.core import layout
from jacked.core.remotes import Remote
from jacked.core.store import actor, hand_edits
from jacked.core.store.change import Change
from jacked.core.store.repo import Repo
from jacked.core.vault import CONFIG
from jacked.features.purge import leftovers, marks, rewriting, versions
from jacked.features.purge.traces import Traces
from jacked.features.sync.merge_values import loose_json


@dataclass
class Replay:
    """`commit` has this machine's unsynced changes on top of `base`, a commit of the new history."""

    base: str | None
    commit: str | None
    traces: Traces
    notices: list[str]


def must_adopt(change: Change, remote: Remote, theirs: str, asked: bool) -> bool:
    """Whether the remote has purged what is still here. Raises if it is the other way round."""
    repo, head = change.repo, change.repo.head
    here, there = (marks.epoch_of(loose_json(repo.content(tip, CONFIG) or b"")) for tip in (head, theirs))
    if head is None or not (here or there):
        return False
    ours, others = marks.history(repo.path, head), marks.history(repo.path, theirs)
    outgoing = [commit for commit in ours.values() if commit.id not in others]
    incoming = [commit for commit in others.values() if commit.id not in ours]
    they_replaced, we_replaced = ({mark for c in log.values() for mark in c.was} for log in (others, ours))
    is_stale = any(commit.names & they_replaced for commit in outgoing)
    is_theirs_stale = any(commit.names & we_replaced for commit in incoming)
    # Two vaults that were made apart have nothing to do with each other's epochs.
    is_related = len(outgoing) < len(ours) or bool(state.read().get("last_sync"))
    is_ahead = here > there and (is_theirs_stale or (is_related and not we_replaced))
    if incoming and (is_ahead or (here == there and is_theirs_stale and not is_stale)):
        message = "The remote still has the history from before a purge, so nothing is merged or sent."
        raise _refusal(repo, remote, message, f"Replace it: {remote.forced_push}")
    if any(marks.mark_of(commit) in they_replaced for commit in others):
        message = "Someone merged purged history back into the remote with git, so nothing is merged or sent."
        hint = "Run `jacked sync` on the machine that purged, and the forced push that it prints. Or purge again."
        raise _refusal(repo, remote, message, hint)
    adopts = bool(outgoing) and here <= there and (is_stale or (here < there and is_related))
    if adopts and not asked and any(commit.is_purge for commit in outgoing):
        hint = "Run `jacked sync` to take the remote's history, and then purge again."
        raise JackedError("diverged", "This machine and the remote were purged separately.", hint)
    return adopts


def _refusal(repo: Repo, remote: Remote, message: str, hint: str) -> JackedError:
    """What the fetch brought is dropped again."""
    git.output(repo.path, "update-ref", "-d", remote.tracking)
    leftovers.drop_old_objects(repo.path)
    return JackedError("diverged", message, hint)


def replay(change: Change, theirs: str) -> Replay:
    """Our unsynced changes without what was purged, and without any other secret."""
    repo, head = change.repo, change.repo.head or ""
    ours, others = marks.history(repo.path, head), marks.history(repo.path, theirs)
    by_name = {name: commit.id for commit in others.values() for name in commit.names}
    images = {c.id: by_name[name] for c in ours.values() for name in sorted(c.names) if name in by_name}
    old_base = next((commit for commit in ours if commit in images), None)
    log = versions.Log(repo, head)
    purged = [
        version
        for version, commits in log.made_in.items()
        if any(c in images and version.path not in repo.tree(images[c]) for c in commits)
    ]
    traces = Traces.of(log, log.lineage(purged))
    for version in log.made_in:  # credentials that were purged from files which stay, such as logs
        image = images.get(log.made_in[version][0], log.made_in[version][0])
        if image != log.made_in[version][0] and (now := repo.content(image, version.path)) != log.read(
            version
        ):
            traces.add_missing(files.decode(log.read(version)), files.decode(now or b""))
    base, cleaner = images.get(old_base or ""), _Cleaner(repo, theirs, traces)
    changes = cleaner.changes(old_base, head)
    dropped = [
        p for p, data in changes.items() if data != repo.content(head, p) and layout.kind_of(p) != "index"
    ]
    # With no commit in common, nothing says which of our deleted notes were purged. So only the result goes over.
    steps = [c.id for c in reversed(ours.values()) if base and c.id not in images and not c.is_purge]
    tip = cleaner.repeat(steps, base, log.commits_of(traces.versions))
    result = repo.tree(repo.commit(base, changes, "draft") or base).id
    if result != repo.tree(tip).id:
        message = actor.commit_message("replay", "bring unsynced changes over a purge", {}, actor.Actor())
        tip = repo.write_commit(repo.signature(), repo.signature(), message, result, [tip] if tip else [])
    notices = ["The remote was purged: this machine took its new history, and its own changes are on top."]
    notices += [f"Purged text or a secret was taken out of your changes to {path}." for path in dropped]
    if leftovers.copies():
        notices.append(
            "Backups and exports from before the purge are deleted here too, and a clean backup is made."
        )
    if any(commit.is_purge and commit.id not in images for commit in ours.values()):
        notices.append("A purge made on this machine was not in that history. Run it again.")
    if base is None:  # with no commit in common, what the remote lacks may be the very thing that it purged
        notices.append("The two histories share no commit, so check that nothing purged has come back.")
    return Replay(base, tip if tip != base else None, traces, notices)


@dataclass
class _Cleaner:
    repo: Repo
    theirs: str
    traces: Traces

    def changes(self, old: str | None, new: str) -> dict[str, bytes | None]:
        """What differs between two of our commits, without purged text or any other secret."""
        changes = {}
        for path in filter(layout.is_safe, self.repo.differences(old, new)):
            data = self.traces.cleaned(self.repo, new, path)
            if data is not None and hand_edits.new_secret(self.repo.content(self.theirs, path), data):
                data = files.encode(secrets.redact(files.decode(data, exact=True)), like=data)
            changes[path] = data
        return changes

    def repeat(self, steps: list[str], tip: str | None, about_it: set[str]) -> str | None:
        """Make each commit again on `tip`, with its time: `restore` needs every version, and a merge their order."""
        repo, new = self.repo, dict[str, str]()
        for step in steps:
            commit = repo.git[step].peel(pygit2.Commit)
            changes = self.changes(str(commit.parent_ids[0]), step) if len(commit.parent_ids) == 1 else {}
            if tip and (draft := repo.commit(tip, changes, "draft")):
                said = rewriting.with_new_ids(rewriting.cleaned_message(commit, self.traces, about_it), new)
                said = marks.unmarked(secrets.redact(said))
                tip = new[step] = repo.write_commit(
                    commit.author, commit.committer, said, repo.tree(draft).id, [tip]
                )
        return tip
