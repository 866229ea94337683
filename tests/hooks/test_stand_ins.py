"""A hook's stand-ins give what the real modules give."""

import json
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jacked.hooks.stand_ins import Functools, Json

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
)


class Alone(Json):
    def real(self):
        raise AssertionError("the real module was needed")


@given(VALUES)
def test_plain_values_need_no_real_module(value):
    written = json.dumps(value)
    assert Alone("json").dumps(value) == written
    for form in (written, f" {written}\n".encode()):
        assert repr(Alone("json").loads(form)) == repr(json.loads(form))


@pytest.mark.parametrize("text", ["", "{", "{} x", "[1,]", '"\n"', "\ufeff{}", "\x0c1"])
def test_bad_text_raises_the_real_error(text):
    with pytest.raises(json.JSONDecodeError):
        Json("json").loads(text)


def test_the_rest_goes_to_the_real_module():
    stand_in = Json("json")
    assert stand_in.dumps({"a": "é"}, ensure_ascii=False) == '{"a": "é"}'
    assert stand_in.loads("[1]".encode("utf-16")) == [1] and stand_in.JSONDecoder is json.JSONDecoder
    with pytest.raises(TypeError, match="not JSON serializable"):
        stand_in.dumps({1})


def test_sqlite_gets_a_cache_of_statements_without_functools():
    class Lone(Functools):
        real = Alone.real

    statements = Lone("functools").lru_cache(8)(sqlite3.connect(":memory:"))
    assert statements("SELECT 1") is statements("SELECT 1")


@pytest.mark.parametrize("decorate", [lambda m: m.lru_cache, lambda m: m.lru_cache(8), lambda m: m.cache])
def test_a_function_gets_the_real_cache(decorate):
    def double(number):
        return 2 * number

    cached = decorate(Functools("functools"))(double)
    assert (cached(2), cached(2), cached.cache_info().hits, cached.__name__) == (4, 4, 1, "double")
