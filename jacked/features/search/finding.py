"""Search as the command, the MCP server and the web page ask for it."""

from __future__ import annotations

from math import inf

from jacked.base import problems
from jacked.base.errors import Busy, JackedError, UsageError
from jacked.core.search.everyday import is_filler, is_in_any_path
from jacked.core.search.query import Query
from jacked.core.search.reading import Reader
from jacked.features.search import settings
from jacked.features.search.filters import Filters
from jacked.features.search.hits import Gatherer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jacked.core.notes.note import Card
    from jacked.core.search.corpus import Corpus
    from jacked.core.view import View
    from jacked.features.search.hits import Hit

QUERY_LIMIT = 10_000
POOL = 20
# Up to here, reading the changed files again costs less than loading Whoosh.
_OVERLAY_FILES, _OVERLAY_BYTES = 100, 300_000
# What a search reads by itself when the index cannot be written, as while another process builds it.
_UNINDEXED_FILES, _UNINDEXED_BYTES = 30_000, 30_000_000
_EFFORT = 15_000


class Results:
    """On a miss, `nearest` has subjects that the vault does hold."""

    def __init__(self, query: Query, hits: list[Hit]) -> None:
        self.query, self.hits = query, hits
        self.nearest: list[Card] = []
        self.notices = [f"Took {typed!r} to mean {meant!r}." for typed, meant in query.corrections.items()]


def search(
    view: View,
    text: str,
    *,
    limit: int = 10,
    filters: Filters | None = None,
    typing: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Results:
    """The best hits for a plain question. With `typing`, the last word may be unfinished."""
    _check(text)
    filters = filters or Filters()
    indexed = not filters.is_past  # the past is laid over a borrowed index
    reader = current_reader(view, progress) if indexed else Reader(view)
    corpus = reader.corpus(_UNINDEXED_BYTES if indexed else inf)
    query = Query(text, corpus, typing=typing)
    gatherer = Gatherer(view, query, filters)
    scored = corpus.ranked(query.weights, max(_EFFORT, corpus.size))
    gatherer.gather(corpus, scored, max(POOL, limit + 10), lambda hit: _is_hit(hit, query))
    closest, notices = list[str](), list[str]()
    if indexed and settings.SEMANTIC.is_on(view.vault):
        from jacked.features.search.meaning import optional

        closest, notices = optional.add(view, text, corpus, query, gatherer)
    hits = gatherer.ranked()[:limit]
    for hit in hits:
        hit.quote(view, query)
    results = Results(query, hits)
    results.notices += notices
    if not hits:
        from jacked.features.search import misses

        results.nearest = misses.nearest_subjects(view, corpus, text, closest)
        if gatherer.set_aside:
            results.notices.append("Some notes that match are not in force. `--status any` shows them.")
        elif filters.narrows and _matches_unfiltered(view, corpus, query):
            results.notices.append("Some notes match the words, but not the filters.")
    if reader.is_incomplete:
        results.notices.append("The index is still being built, so some notes were not searched.")
    return results


def _check(text: str) -> None:
    if not text.strip():
        raise UsageError(
            "There is nothing to search for.", "Give a question or some words, or try `jacked list`."
        )
    if len(text) > QUERY_LIMIT:
        message = f"The query has {len(text):,} characters, and the limit is {QUERY_LIMIT:,}."
        raise JackedError("too-long", message, "Search for its most telling words.")


def current_reader(view: View, progress: Callable[[int, int], None] | None) -> Reader:
    """The index, brought up to date first if much has changed."""
    reader = Reader(view, _OVERLAY_FILES)
    if not (reader.is_missing or reader.is_incomplete or reader.waiting_bytes() > _OVERLAY_BYTES):
        return reader
    from jacked.core.search import writing

    try:
        writing.update(view.vault, view.catalog, progress=progress)
    except Busy:
        pass  # the other process is doing the same work
    except OSError as error:
        problems.record("index", error)
    return Reader(view, _UNINDEXED_FILES)


def _matches_unfiltered(view: View, corpus: Corpus, query: Query) -> bool:
    gatherer = Gatherer(view, query, Filters())
    gatherer.gather(corpus, corpus.ranked(query.weights, _EFFORT), POOL, lambda hit: _is_hit(hit, query))
    return bool(gatherer.hits)


def _is_hit(hit: Hit, query: Query) -> bool:
    """Sharing only words such as "use" or "py" with a question is no match, unless they are most of it."""
    terms = hit.match.terms
    return not all(is_filler(term) or is_in_any_path(term) for term in terms) or 2 * len(terms) > query.size
