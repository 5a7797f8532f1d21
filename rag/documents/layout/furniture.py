"""Running headers, footers and page numbers: lines that repeat at the edges of neighbouring pages."""

import re
from collections import Counter, defaultdict
from itertools import groupby

from rag.documents.lines import Join, Line, Role
from rag.documents.outline.markers import Family, parse_marker

EDGE_LINES = 6
NEARBY_PAGES = 2  # facing pages often have different headers
DIGITS = re.compile(r"\d+")
PAGE_NUMBER = re.compile(
    r"[-–—\s]{0,3}(?:(?:page|sivu) )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|of|\() ?\d{1,4}\)?)?[-–—\s]{0,3}", re.I
)
PAGE_OF = re.compile(r"\b(?:page|sivu):? \d{1,4} ?(?:of|/) ?\d", re.IGNORECASE)
PAGE_CELL = re.compile(r"\b(?:page|sivu)\b[ :|]{1,5}\w{0,2}\d", re.IGNORECASE)


def remove_furniture(pages: list[list[Line]]) -> list[Line]:
    """The lines of all pages, less what frames each page."""
    for step in (1, -1):
        edges = [page[::step][:EDGE_LINES] for page in pages]
        seen: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for number, edge in enumerate(edges):
            for line in edge:
                seen[_shape(line)].setdefault(number, line.text)
        depths = [_depth(edge, number, seen, len(pages)) for number, edge in enumerate(edges)]
        pages = [page[::step][depth:][::step] for page, depth in zip(pages, depths, strict=True)]
    for page in pages:
        if page and page[0].join is Join.BREAK and not page[0].stands_out:
            page[0].join = Join.UNKNOWN  # the gap below a header says nothing about the paragraph
    return [line for page in pages for line in page]


def remove_header_tables(lines: list[Line]) -> list[Line]:
    """A converter that drops page breaks leaves each page's header box behind as a small table."""
    groups = [list(group) for _, group in groupby(lines, key=lambda line: line.role is Role.TABLE)]
    shapes = Counter(_shape(line) for line in lines if line.role is Role.TABLE)
    boxes = [
        group[0].role is Role.TABLE
        and len(group) <= EDGE_LINES
        and any(shapes[_shape(line)] >= 4 for line in group)
        and any(PAGE_CELL.search(line.text) for line in group)
        for group in groups
    ]
    kept: list[Line] = []
    for index, group in enumerate(groups):
        if not boxes[index]:
            if index and boxes[index - 1] and group[0].text[0].islower():
                group[0].join = Join.UNKNOWN
            kept += group
    return kept


def _shape(line: Line) -> str:
    return DIGITS.sub("#", line.text[:200])


def _depth(edge: list[Line], page: int, seen: dict[str, dict[int, str]], pages: int) -> int:
    """How many lines in from the edge the frame reaches."""
    depth = 0
    for index, line in enumerate(edge):
        repeats = seen[_shape(line)]
        if PAGE_OF.search(line.text[:200]) and len(line.text) < 120 and index - depth <= 2 * bool(depth):
            return index + 1 + _beyond_page_number(edge[index + 1 :], page, seen, pages)
        if index == depth and (_repeats(line, page, repeats, pages) or _is_page_number(line, page, repeats, index)):
            depth += 1
    return depth


def _beyond_page_number(edge: list[Line], page: int, seen: dict[str, dict[int, str]], pages: int) -> int:
    """Past the page number, only what is on most pages is still the frame."""
    return next((index for index, line in enumerate(edge) if not _is_constant(line, seen, pages)), len(edge))


def _is_constant(line: Line, seen: dict[str, dict[int, str]], pages: int) -> bool:
    repeats = seen[_shape(line)]
    return len(repeats) > max(2, pages / 2) and next(iter(repeats.values())) == line.text


def _is_page_number(line: Line, page: int, repeats: dict[int, str], index: int) -> bool:
    if not PAGE_NUMBER.fullmatch(line.text):
        return False
    return index == 0 and (line.text.strip("-–— ") == str(page + 1) or (line.text.islower() and len(line.text) <= 4))


def _repeats(line: Line, page: int, repeats: dict[int, str], pages: int) -> bool:
    """Whether a nearby page has the same line, apart from a number that keeps step with the pages."""
    if len(repeats) < (2 if pages < 5 else 3):
        return False
    numbers = [int(digits[:9]) for digits in DIGITS.findall(line.text[:200])]
    for distance in range(-NEARBY_PAGES, NEARBY_PAGES + 1):
        if distance and (other := repeats.get(page + distance)) is not None:
            others = [int(digits[:9]) for digits in DIGITS.findall(other[:200])]
            steps = [theirs - ours for ours, theirs in zip(numbers, others, strict=False) if theirs != ours]
            if not steps or (set(steps) == {distance} and _counts_pages(line, repeats, pages)):
                return True
    return False


def _counts_pages(line: Line, repeats: dict[int, str], pages: int) -> bool:
    """ "Article 7" at the top of page 7 is a heading, though it looks like a page number."""
    marker = parse_marker(line.text)
    if marker is None or PAGE_NUMBER.fullmatch(line.text):
        return True
    return (
        marker.family is Family.DECIMAL and len(marker.number) == 1 and marker.shape == "" and len(repeats) > pages / 3
    )
