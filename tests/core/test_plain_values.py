import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from jacked.core.notes import any_yaml, yaml_header

WORDS = [
    "no",
    "On",
    "null",
    "~",
    "1.10",
    "0123",
    "1_000",
    "0x1f",
    "1e3",
    "2026-07-13",
    "2026-13-45",
    "a: b",
    "a #b",
]
TEXT = st.sampled_from(WORDS) | st.text("ay01_ ,./~@()'+-:#[é", max_size=6)


@settings(max_examples=400)
@given(
    st.dictionaries(
        TEXT.filter(bool), TEXT | st.lists(TEXT, max_size=2) | st.booleans(), min_size=1, max_size=3
    )
)
@example(
    {"title": "Use cents, not floats (v2)", "tags": [], "created": "2026-07-13", "repos": ["a.b/c", "d"]}
)
def test_the_short_cut_that_large_imports_need_writes_what_the_dumper_would(meta):
    assert yaml_header.write(meta) == any_yaml.dump(meta)


LINES = [
    *(
        "a: b\n",
        "a: c d\n",
        "No: 1.10\n",
        "a:\n",
        "b: []\n",
        "  - x\n",
        "  - 0 y\n",
        "  z\n",
        "- x\n",
        "a: b \n",
    ),
    *("c: it's, (so) - 1\n", "d: x # y\n", "e: [[f]]\n", "f: null\n", "\n", "g: h\r\n", "i: j", "k: l: m\n"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(LINES), max_size=5))
def test_the_short_way_reads_what_the_parser_does(lines):
    assert yaml_header.read(lines) == any_yaml.read(lines)


@pytest.mark.parametrize(
    "value", ["0b000000-0000-0000-0000-000000000000", "2026-02-01", "Off", "y", "nULL", "e1"]
)
def test_values_near_the_edge_of_plain(value):
    assert yaml.safe_load(yaml_header.write({"a": value})) == yaml.safe_load(any_yaml.dump({"a": value}))
