"""How the labels of sections are compared: "6.1.3.(a)" is "6.1.3(a)", and 2.1 is not 2.10."""

import re
import unicodedata
from functools import lru_cache

# A bracketed item, a number with its letters ("200A") or its hyphenated part ("3.1-3"), or a word.
_PART = re.compile(r"\( ?([^\W_]+) ?\)|(\d+[^\W\d_]*(?:-\d+)?|[^\W\d_]+)")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Clause tables write the item (a) of 4.5 as "4.5.a." or "4.5 a)". Capitals are left alone: "145.A" is no item.
_UNBRACKETED_ITEM = re.compile(r"(?<=\d)(?:\.([a-z])\.?|[. ]([a-z])\))$")
_LETTERED_STATUTE_SECTION = re.compile(r"(?<=\d) (?=[a-z] §)")
_NUMBER = re.compile(r"(\d{1,18})(.*)")
_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]

POINT = ", point "  # joins a point to the annex or guidance that numbers it afresh: "Annex II, point 3"
ROMAN_NUMERALS = {"x" * (value // 10) + _ONES[value % 10]: value for value in range(1, 40)}


@lru_cache(maxsize=65536)
def label_parts(label: str | None) -> tuple[str, ...]:
    """The levels of a label in lower case, items with their brackets: ("145", "a", "30", "(e)")."""
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", label or "")).split())
    text = _LETTERED_STATUTE_SECTION.sub("", text)
    text = _UNBRACKETED_ITEM.sub(lambda item: f"({item[1] or item[2]})", text)
    return tuple(f"({item})" if item else plain for item, plain in _PART.findall(text.lower()))


def join_parts(parts: tuple[str, ...]) -> str:
    return "".join(part if part[0] == "(" else f".{part}" for part in parts).removeprefix(".")


def label_key(label: str | None) -> str:
    """The normal form by which labels are matched; empty for no label.

    The key of anything inside a section is that section's key followed by "." or "(".
    """
    return join_parts(label_parts(label))


def natural_key(label: str | None) -> tuple[tuple[int, int, str, int], ...]:
    """Sorts labels as a reader would: 145.A.95 before 145.A.120, (ca) between (c) and (d), (ix) after (viii)."""
    return tuple(_rank(part.strip("()")) for part in label_parts(label))


def _rank(part: str) -> tuple[int, int, str, int]:
    if number := _NUMBER.fullmatch(part):
        return 0, int(number[1]), number[2], 0
    # (i), (v) and (x) are letters too, so each numeral sorts just behind the last of the three that it has passed.
    if value := ROMAN_NUMERALS.get(part):
        return 1, 0, "i" if value < 5 else "v" if value < 10 else "x", value
    return 1, 0, part, 0


def is_within(label: str | None, ancestor: str | None) -> bool:
    """Whether `label` is `ancestor` itself or lies inside it."""
    outer = label_parts(ancestor)
    return bool(outer) and label_parts(label)[: len(outer)] == outer
