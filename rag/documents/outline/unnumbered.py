"""Headings with no number: those that the format marks, and those that only look the part."""

from rag.documents.layout.wrapping import BULLET, ends_sentence
from rag.documents.lines import Join, Line, Role
from rag.documents.outline.listings import HISTORY_TITLE
from rag.documents.outline.markers import Family, parse_marker
from rag.documents.outline.titles import AMENDING_ACT, is_title

LONGEST_GUESSED_TITLE = 100
GUIDANCE_TITLES = frozenset(("guidance", "commentary", "ohje"))


def is_unnumbered_heading(lines: list[Line], index: int, guess: bool) -> bool:
    """`guess` allows lines that nothing but their shortness and their place marks out."""
    line = lines[index]
    text = line.text
    if line.role is not Role.BODY or line.join is not Join.BREAK or len(text) > 300 or BULLET.match(text):
        return False
    if line.level:
        return any(map(str.isalpha, text))
    if len(text) > LONGEST_GUESSED_TITLE or index + 1 == len(lines):
        return False
    if text.lower() in GUIDANCE_TITLES or HISTORY_TITLE.match(text):
        return True
    marker = parse_marker(text)
    if (marker and marker.family in (Family.ITEM, Family.DECIMAL)) or AMENDING_ACT.match(text) or "\t" in text:
        return False
    below = lines[index + 1]
    if below.join is Join.WRAP or sum(map(str.isalpha, text)) < max(4, len(text) * 0.6) or ": " in text:
        return False
    if line.bold:
        return is_title(text) and (not below.bold or parse_marker(below.text) is not None)
    if not guess or not is_title(text) or (ends_sentence(text) and not text.isupper()):
        return False
    after_sentence = index == 0 or ends_sentence(lines[index - 1].text) or text.isupper()
    introduced = index > 0 and lines[index - 1].text.endswith(":") and not text.isupper()
    return after_sentence and not introduced and any(map(_is_prose, lines[index + 1 : index + 3]))


def _is_prose(line: Line) -> bool:
    return line.role is Role.BODY and (len(line.text) > 70 or (len(line.text) > 25 and line.text[-1] in ".:"))
