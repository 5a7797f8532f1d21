import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rag.references.labels import is_within, label_key, natural_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("6.1.3.(a)", "6.1.3(a)"),
        ("AMC1 145.A.30(e)", "AMC 1 145.A.30 (e)"),
        ("§ 145.209", "145.209"),
        ("4.5.a.", "4.5(a)"),
        ("54)", "54."),
        ("APP6", "App 6"),
        ("ARTICLE\u00a06(1)", "Article \u200e6 (1)"),
        ("5 a §", "5a §"),
    ],
)
def test_spellings_of_one_label_share_a_key(one, other):
    assert label_key(one) == label_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("145.A.200A", "145.A.200(a)"), ("2.1", "2.10"), ("5.3(2)", "5.3.2"), ("3.1-3", "3.1.3"), ("Annex I", "Part I")],
)
def test_different_labels_keep_apart(one, other):
    assert label_key(one) != label_key(other)


@pytest.mark.parametrize(
    "ordered",
    [
        ["2", "2.1", "2.2", "2.10", "10"],
        ["145.A.95", "145.A.120", "145.A.200", "145.A.200(a)", "145.A.200A", "145.B.5"],
        [f"1({item})" for item in ["c", "ca", "d", "h", "i", "j", "u", "v", "w", "x", "y"]],
        [f"1({item})" for item in ["i", "ii", "iv", "v", "viii", "ix", "x", "xi", "xix", "xx"]],
    ],
)
def test_natural_order(ordered):
    assert sorted(random.Random(1).sample(ordered, len(ordered)), key=natural_key) == ordered


@pytest.mark.parametrize(
    ("label", "ancestor", "expected"),
    [
        ("145.A.30(e)", "145.A", True),
        ("145.A.30", "145.A.30", True),
        ("2.10", "2.1", False),
        ("145.A.200A", "145.A.200", False),
        ("AMC1 145.A.30", "145.A.30", False),
        ("2.1", None, False),
    ],
)
def test_is_within(label, ancestor, expected):
    assert is_within(label, ancestor) is expected


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("0123456789aAiR.() -§", max_size=20))
def test_an_item_lies_within_its_section(label):
    label = f"{label} 7"
    assert is_within(f"{label}(b)", label)
    assert natural_key(label) < natural_key(f"{label}(b)")
