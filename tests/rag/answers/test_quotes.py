import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rag.answers.quotes import find_quote


@pytest.mark.parametrize(
    ("source", "quote", "found"),
    [
        ("Records  shall\nbe kept.", " shall be\tkept ", "shall\nbe kept"),
        ("See Rule \u200e4.2 on main\u00adtenance", "Rule 4.2 on maintenance", "Rule \u200e4.2 on main\u00adtenance"),
        ("point 30 (e) applies", "30(e) applies", "30 (e) applies"),
        ("36 months, or 6 months", "6 months", "6 months"),
        ("记录应保存三年。", "保存三年", "保存三年"),
        ("Records shall be kept", "shall not be kept", None),
        ("Records shall be kept", "records shall", None),
        ("Records shall be kept", "Records … kept", None),
        ("within 36 months", "6 months", None),
        ("up to 3.5 mm", "up to 3", None),
        ("up to 1,500 hours", "500 hours", None),
        ("It is unsafe to fly", "safe to fly", None),
        ("Staff can't sign", "Staff can", None),
        ("It is notable", "is not able", None),
        ("Anything", " \n", None),
    ],
)
def test_only_an_exact_match_is_a_quote(source, quote, found):
    span = find_quote(source, quote)
    assert (source[slice(*span)] if span else None) == found


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("ab1ä.(", min_size=1, max_size=5), min_size=1, max_size=9), st.data())
def test_whole_words_are_found_however_they_are_spaced(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    quoted = words[first : data.draw(st.integers(first + 1, len(words)))]
    source = " \n".join(words)
    start, end = find_quote(source, "\u00a0".join(quoted))
    assert "".join(source[start:end].split()) == "".join(quoted)
