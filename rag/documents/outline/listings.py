"""Lines that name headings without being them: tables of contents, and forms that repeat the outline."""

import re
from collections import Counter
from collections.abc import Iterator

from rag.documents.lines import CELL_SEPARATOR, Join, Line, Role
from rag.documents.outline.markers import Family, Marker

CONTENTS_TITLE = re.compile(
    r"(?:table of contents?|(?:list of )?contents|index|arrangement of \w+|sisällys(?:luettelo)?|sisältö|innehåll\w*"
    r"|inhaltsverzeichnis|sec\.)[.:]?$",
    re.IGNORECASE,
)
HISTORY_TITLE = re.compile(
    r"(?:(?:record|list|log|table|summary|history) of (?:amendments|revisions|changes)"
    r"|(?:amendments?|revisions?|changes?|version|document) ?(?:records?|log|history|list|highlights)"
    r"|(?:muutos|revisio|versio)(?:historia|luettelo|loki|lista|rekisteri)|(?:käsikirjan |tehdyt )?(?:muutokset|revisiot))[.:]?$",
    re.IGNORECASE,
)
PAGE = re.compile(r"(?:\d{1,4}(?:[-–.]\d{1,3})?|[ivx]{1,5})$")
LEADERS = ("...", ". .", "…", "___", "·")
SHORTEST_LISTING = 3
LONGEST_ENTRY = 200


def without_page_number(text: str) -> str:
    page = PAGE.search(text[-9:])
    if not page or not text[: -len(page[0])].endswith((" ", "\t", ".", "…", "_")):
        return text
    before = text[: -len(page[0])]
    if before.endswith(".") and not before.endswith(".."):
        return text
    return before.rstrip(" \t.…_·|") or text


def find_listings(lines: list[Line], markers: dict[int, Marker]) -> set[int]:
    """Gives tables of contents their role, and returns the lines of any other listing."""
    for run in _runs([index for index, line in enumerate(lines) if _has_leader(line.text)], 4):
        if len(run) >= SHORTEST_LISTING:
            _mark_contents(lines, run[0], run[-1])

    headings = {
        index: marker.label
        for index, marker in markers.items()
        if marker.family not in (Family.ITEM, Family.PATH) and lines[index].role is Role.BODY
    }
    listed: set[int] = set()
    for index, line in enumerate(lines):
        if len(line.text) < 30 and line.role is not Role.TABLE and CONTENTS_TITLE.match(line.text):
            _mark_titled_contents(lines, headings, index)
    headings = {index: label for index, label in headings.items() if lines[index].role is Role.BODY}
    uses = Counter(headings.values())
    for run in _dense_runs(lines, headings):
        run = _until_repeat(run, headings)
        telling = [index for index in run if not headings[index].isdigit()]
        if (
            len(telling) >= SHORTEST_LISTING
            and sum(uses[headings[index]] > 1 for index in telling) > len(telling) * 0.6
        ):
            if all(lines[index].level for index in run):
                continue
            listed.update(run)
            uses.subtract(headings[index] for index in run)
            if run[0] <= min(headings) + 5:
                _mark_contents(lines, run[0], run[-1])
    return listed


def _has_leader(text: str) -> bool:
    if not text[-1].isdigit() and text[-1] not in "ivx":
        return False
    entry = without_page_number(text)
    return entry != text and any(leader in text[len(entry) :] for leader in LEADERS)


def _runs(indexes: list[int], reach: int) -> Iterator[list[int]]:
    run: list[int] = []
    for index in indexes:
        if run and index - run[-1] > reach:
            yield run
            run = []
        run.append(index)
    if run:
        yield run


def _dense_runs(lines: list[Line], headings: dict[int, str]) -> Iterator[list[int]]:
    """Headings with no sentence between them."""
    run: list[int] = []
    for index in headings:
        if run and (index - run[-1] > 4 or any(map(_is_prose, lines[run[-1] : index]))):
            yield run[:-1]
            run = []
        run.append(index)
    yield run


def _is_prose(line: Line) -> bool:
    return len(line.text) > LONGEST_ENTRY or (line.text[-1] in ".;:" and not line.stands_out and line.text[0] != "§")


def _until_repeat(run: list[int], headings: dict[int, str]) -> list[int]:
    """A table of contents ends where the body starts over with one of its first entries."""
    first = {headings[index] for index in run[:3]}
    return run[: next((place for place in range(3, len(run)) if headings[run[place]] in first), len(run))]


def _mark_titled_contents(lines: list[Line], headings: dict[int, str], title: int) -> None:
    """Under the title "Contents", short lines are entries until one of them comes again as a heading."""
    seen: set[str] = set()
    last = paged = title
    for index in range(title + 1, len(lines)):
        line = lines[index]
        entry = without_page_number(line.text)
        key = headings.get(index) or entry.lower()
        if line.role is Role.CONTENTS and last == title:
            break
        if len(line.text) > LONGEST_ENTRY or index - last > 3 or CONTENTS_TITLE.match(line.text):
            break
        if (entry == line.text and key in seen) or (line.level and entry == line.text and not line.size):
            last = max(paged, min(last, index - 1))
            break
        seen.add(key)
        if entry != line.text and (index not in headings or entry.count(" ")):
            last = paged = index
        elif index in headings or (line.role is Role.TABLE and CELL_SEPARATOR in line.text):
            last = index
    else:
        last = paged
    if paged - title > (last - title) * 0.7:
        last = paged
    if last - title >= 2:
        _mark_contents(lines, title + 1, last)


def _mark_contents(lines: list[Line], first: int, last: int) -> None:
    for index in range(max(0, first - 4), first):
        if CONTENTS_TITLE.match(lines[index].text):
            first = index
            break
    for index in range(first, last + 1):
        line = lines[index]
        line.role = Role.CONTENTS
        if (
            index == first
            or without_page_number(lines[index - 1].text) != lines[index - 1].text
            or not line.text[0].isalpha()
        ):
            line.join = Join.BREAK
