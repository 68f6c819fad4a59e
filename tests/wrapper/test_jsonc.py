import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdsup.wrapper.install.jsonc import Document

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.just("// }, /*"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/"), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text("abc"), VALUES), st.sampled_from([None, 2, 4, "\t"]), VALUES)
def test_adding_and_removing_gives_back_every_byte(settings, indent, value):
    text = json.dumps(settings, indent=indent) + "\n"
    document = Document(text)
    document.append(["hooks", "Stop"], value)
    assert json.loads(document.text) == settings | {"hooks": {"Stop": [value]}}
    document.remove(["hooks", "Stop", 0])
    assert document.text == text


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "a": 1 // one, "two" }\n}\n',
        '{\r\n\t"a": "http://x", /* } */\r\n}',
        '\ufeff{"a":1}',
        '{"a": 1,}',
        "{\n  // nothing yet\n}\n",
        '{ /* none */ "hooks": {"Stop": [1 /* mine */]} }',
    ],
)
def test_comments_commas_and_line_ends_survive(text):
    document = Document(text)
    document.append(["hooks", "Stop"], {"b": [2]})
    stops = Document(document.text).get("hooks", "Stop")
    assert stops[-1] == {"b": [2]}
    assert ("\n" in document.text.replace("\r\n", "")) == ("\n" in text.replace("\r\n", ""))
    document.remove(["hooks", "Stop", len(stops) - 1])
    assert document.text == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{"x": 1, "a": 2}', {"a": 2}),
        ('{"a": 1, // why\n "x": 2, "b": 3}', {"a": 1, "b": 3}),
        ('{"a": 1, // why\n "x": 2}', {"a": 1}),
        ('{"a": 1\n, "x": 2\n, "b": 3}', {"a": 1, "b": 3}),
    ],
)
def test_an_item_goes_from_any_place(text, left):
    document = Document(text)
    document.remove(["x"])
    assert document.get() == left


@pytest.mark.parametrize(
    "text", ["{", '{"a" 1}', '{"a": 1} x', "{a: 1}", '{"a": 1, "a": 2}', "[,]", "/* {}", "[" * 9999]
)
def test_what_is_not_json_is_refused(text):
    with pytest.raises(ValueError, match=r"^it "):
        Document(text)
