"""What features hand to the worker, `doctor`, `status` and `review`. Not for hooks.

| Module         | Holds                                                                   |
|----------------|-------------------------------------------------------------------------|
| `upkeep.py`    | `JOBS`, a function `(vault, data)` for each kind of job, and `DUTIES`   |
| `checks.py`    | `diagnoses(view) -> list[Diagnosis]`                                    |
| `report.py`    | `report(view) -> Report`                                                |
| `to_review.py` | `items(view) -> list[ReviewItem]`                                       |
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from jacked.core.vault import Vault

JOBS_PLACE = 30


class Duty(NamedTuple):
    """Something the worker does on each round, in order of `place`. It must be quick when there is nothing to do.

    Hand edits are committed at 10, and work is found at 20. Jobs run at 30. Then come rollup at 50, notes'
    freshness at 60, sync at 70, the search index at 80 and housekeeping at 90. A worker that a hook woke
    skips a duty that ran in the last `every` seconds. An error is recorded under `name` until it next succeeds.
    """

    place: int
    name: str
    run: Callable[[Vault], object]
    every: float = 0


class Diagnosis(NamedTuple):
    """`level` is `ok`, `warning` or `problem`. `fix` is what `doctor --fix` may safely do about it."""

    level: str
    message: str
    hint: str = ""
    fix: Callable[[], object] | None = None


class Report(NamedTuple):
    """Keys for `status --json`, and (label, text) lines for people. An unused feature gives no lines."""

    data: dict[str, Any]
    lines: list[tuple[str, str]]


class ReviewItem(NamedTuple):
    """Something for a person to look at. `next_step` is the command that settles it."""

    kind: str
    id: str
    title: str
    why: str
    next_step: str = ""
    others: tuple[str, ...] = ()
