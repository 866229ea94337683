"""Stand-ins for `re`, `json` and `functools`, which together take as long to import as Python takes to start.

Most hooks never use a pattern, and need only what the C halves of the other two do. Modules import them as usual,
and the real one is loaded as soon as anything more is asked of it.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any
else:
    ModuleType = type(sys)


class _StandIn(ModuleType):
    def real(self) -> Any:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return __import__(self.__name__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real(), name)


class _Reading:
    """What the C scanner asks of a decoder."""

    strict, object_hook, object_pairs_hook, array_hook = True, None, None, None
    parse_float, parse_int, parse_constant = float, int, float


class Json(_StandIn):
    """Whatever the C half cannot do or refuses goes to the real module, which so raises the usual errors."""

    def loads(self, text: Any, **options: Any) -> Any:
        try:
            from _json import make_scanner

            trimmed = (text.decode() if isinstance(text, bytes) else text).strip(" \t\n\r")
            value, end = make_scanner(_Reading)(trimmed, 0)  # type: ignore[arg-type]
            if end == len(trimmed) and not options:
                return value
        except Exception:
            pass
        return self.real().loads(text, **options)

    def dumps(self, value: Any, **options: Any) -> Any:
        try:
            from _json import encode_basestring_ascii, make_encoder

            if not options:
                usual: Any = ({}, None, encode_basestring_ascii, None, ": ", ", ", False, False, True)
                return "".join(make_encoder(*usual)(value, 0))
        except Exception:
            pass
        return self.real().dumps(value, **options)


class Functools(_StandIn):
    """SQLite imports functools only to keep a connection's statements in an `lru_cache(size)`."""

    def lru_cache(self, *args: Any, **options: Any) -> Any:
        if options or [type(arg) for arg in args] != [int]:
            return self.real().lru_cache(*args, **options)

        def cached(function: Any) -> Any:
            if type(function).__module__ != "sqlite3":
                return self.real().lru_cache(*args)(function)
            try:
                from _functools import _lru_cache_wrapper  # type: ignore[import-not-found]

                return _lru_cache_wrapper(function, args[0], False, tuple)
            except Exception:
                return function

        return cached


def install() -> None:
    sys.modules.setdefault("functools", Functools("functools"))
    sys.modules.setdefault("re", _StandIn("re"))
    sys.modules.setdefault("json", Json("json"))
