"""Frontmatter as YAML. Not for hooks.

Most notes have only plain values and lists of them, which need no parser. Loading that is a fifteenth of an `add`.
"""

import re
from typing import Any

_KEY = r"[A-Za-z][\w-]{0,98}"
_VALUE = r"\w[\w ,./~@()'+-]{0,2000}(?<! )"
_ENTRY = re.compile(rf"({_KEY}):(?: ({_VALUE})\n| \[\]\n|\n((?:  - {_VALUE}\n)+))", re.ASCII)
# What other readers of YAML cannot take for a number, a truth or nothing: words, days and UUIDs.
_NEEDS_NO_QUOTES = re.compile(
    rf"(?!(?:yes|no|true|false|on|off|null)\Z)(?=[a-z]){_VALUE}"
    r"|\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])|[\da-f]{8}(?:-[\da-f]{4,12}){4}",
    re.ASCII | re.IGNORECASE,
)


def read(lines: list[str]) -> tuple[dict[str, Any], str, int]:
    """The keys, what is wrong with them if anything, and on which of the lines (from 0)."""
    block, meta, at = "".join(lines), dict[str, Any](), 0
    while found := _ENTRY.match(block, at):
        meta[found[1]] = found[2] or [line[4:] for line in (found[3] or "").splitlines()]
        at = found.end()
    if at == len(block):
        return meta, "", 0
    from jacked.core.notes import any_yaml

    return any_yaml.read(lines)


def write(meta: dict[str, Any]) -> str:
    """The lines for some keys, in their order, one line for each value."""
    return "".join(_lines(key, value) for key, value in meta.items())


def _lines(key: str, value: Any) -> str:
    items = value if isinstance(value, list) else [value]
    is_plain = all(isinstance(one, str) and _NEEDS_NO_QUOTES.fullmatch(one) for one in (key, *items))
    if not (is_plain and re.fullmatch(_KEY, key, re.ASCII)):
        from jacked.core.notes import any_yaml

        return any_yaml.dump({key: value})
    if not isinstance(value, list):
        return f"{key}: {value}\n"
    return "".join([f"{key}:\n", *(f"  - {item}\n" for item in value)]) if value else f"{key}: []\n"
