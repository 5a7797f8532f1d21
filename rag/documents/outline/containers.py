"""Choosing the headings of annexes, parts and chapters."""

from bisect import bisect

from rag.documents.lines import Line, Role
from rag.documents.outline.candidates import BOLD, CLEAR, SOURCED, TITLE_LINES, Heading, in_order
from rag.documents.outline.markers import Family
from rag.documents.outline.titles import SOURCE_NOTE


def choose_containers(
    lines: list[Line], annexes: list[Heading], divisions: list[Heading], provisions: list[Heading]
) -> list[Heading]:
    starts = [heading.line for heading in provisions]
    sourced = any(heading.evidence == SOURCED for heading in annexes)
    below = set(starts)
    chosen = []
    for heading in reversed(in_order(annexes + divisions)):
        among_provisions = len(provisions) > 2 and bisect(starts, heading.line) > 0
        # Among provisions a division is followed at once by one of them; otherwise it is a line of one's text.
        in_text = among_provisions and (sourced or heading.marker.family is Family.DIVISION)
        if heading.evidence >= (0 if _leads_to(lines, heading.line, below) else BOLD if in_text else CLEAR):
            chosen.append(heading)
            below.add(heading.line)
    return _without_mentions(lines, chosen[::-1])


def _leads_to(lines: list[Line], index: int, headings: set[int]) -> bool:
    for below in range(index + 1, min(index + TITLE_LINES + 5, len(lines))):
        above = lines[below - 1].text
        if above[-1] in ".;" and not SOURCE_NOTE.match(above):
            break
        if below in headings or lines[below].role is Role.CONTENTS:
            return True
    return False


def _without_mentions(lines: list[Line], headings: list[Heading]) -> list[Heading]:
    """A summary or a page's header may name a chapter again: of two in the same part, the more prominent is kept."""
    kept: dict[int, Heading] = {}
    latest: dict[str, dict[str, Heading]] = {}  # by series, outermost first, and then by label
    for heading in headings:
        series = heading.marker.series
        if series in latest:
            for inner in list(latest)[list(latest).index(series) + 1 :]:
                del latest[inner]
        rival = latest.setdefault(series, {}).get(heading.marker.label)
        if rival and _prominence(lines, rival) > _prominence(lines, heading):
            continue
        if rival and (_prominence(lines, rival) < _prominence(lines, heading) or heading.line - rival.line <= 2):
            del kept[rival.line]
        latest[series][heading.marker.label] = kept[heading.line] = heading
    return list(kept.values())


def _prominence(lines: list[Line], heading: Heading) -> tuple[float, int]:
    return heading.evidence, round(lines[heading.line].size)
