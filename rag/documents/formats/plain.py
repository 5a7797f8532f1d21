"""Plain text, typed or extracted from pages. A form feed ends a page."""

from pathlib import Path

from rag.documents import limits
from rag.documents.characters import clean_text, decode, tidy_line
from rag.documents.layout.furniture import remove_furniture
from rag.documents.lines import Draft, Join, Line

POINTS_A_SPACE = 6


def read_plain(path: Path) -> Draft:
    return draft_from_text(decode(path.read_bytes()))


def draft_from_text(text: str) -> Draft:
    pages = text.rstrip().split("\f")
    limits.check_pages(len(pages))
    if len(pages) == 1:
        return Draft(text_lines(text))
    lines = remove_furniture([text_lines(page, number) for number, page in enumerate(pages, 1)])
    return Draft(lines, pages=len(pages))


def text_lines(text: str, page: int = 0) -> list[Line]:
    lines: list[Line] = []
    join = Join.UNKNOWN
    for raw in clean_text(text).split("\n"):
        tidy = tidy_line(raw)
        if not tidy:
            join = Join.BREAK if lines else join
        elif lines and join is Join.UNKNOWN and _underlines(tidy, lines[-1].text):
            lines[-1].level = 1 if tidy[0] == "=" else 2
            join = Join.BREAK
        else:
            margin = raw[: len(raw) - len(raw.lstrip())].expandtabs(4)
            lines.append(Line(tidy, join, page=page, indent=len(margin) * POINTS_A_SPACE))
            join = Join.UNKNOWN
    return lines


def _underlines(rule: str, heading: str) -> bool:
    return rule[0] in "=-" and len(rule) > 2 and not rule.strip(rule[0]) and abs(len(rule) - len(heading)) <= 2
