"""What `doctor` says of the checkout hook."""

import functools

from jacked.base import paths
from jacked.core.upkeep import Diagnosis
from jacked.core.view import View
from jacked.features.worktrees import activation, repos


def diagnoses(view: View) -> list[Diagnosis]:
    return [
        Diagnosis(
            "warning",
            f"New worktrees of {paths.pretty(repo.folder)} are not seeded: {fault}.",
            "Run `jacked worktree activate` there.",
            functools.partial(activation.install_hook, repo),
        )
        for repo in repos.activated()
        if repo.policy.is_active and (fault := activation.hook_fault(repo))
    ]
