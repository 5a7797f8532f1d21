"""Choosing the headings of annexes, parts and chapters."""

from bisect import bisect

from rag.documents.lines import Line, Role
from rag.documents.outline.candidates import BOLD, CLEAR, PLAIN, SOURCED, TITLE_LINES, Heading, in_order
from rag.documents.outline.markers import Family
from rag.documents.outline.sequence import follows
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


def without_interruptions(lines: list[Line], containers: list[Heading], decimals: list[Heading]) -> list[Heading]:
    """Between 2.3 and 2.4 of a manual, a line such as "Annex II" or "Part 66" names something and starts nothing."""
    dotted = in_order([heading for heading in decimals if heading.dotted and heading.evidence >= PLAIN])
    starts = [heading.line for heading in dotted]
    bold = len(dotted) > 5 and sum(heading.evidence >= BOLD for heading in dotted) > len(dotted) * 0.8
    kept = []
    for container in containers:
        place = bisect(starts, container.line)
        if 0 < place < len(dotted):
            before, after = dotted[place - 1 : place + 1]
            in_chapter = before.number[0] == after.number[0] and follows(before.number, after.number)
            overshadowed = bold and container.evidence < BOLD and not lines[container.line].text.isupper()
            if (in_chapter or overshadowed) and not _leads_to(lines, container.line, {after.line}):
                continue
        kept.append(container)
    return kept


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
        if rival and (_prominence(lines, rival) < _prominence(lines, heading) or _is_listed(lines, rival, heading)):
            del kept[rival.line]
        latest[series][heading.marker.label] = kept[heading.line] = heading
    return list(kept.values())


def _is_listed(lines: list[Line], first: Heading, second: Heading) -> bool:
    return second.line - first.line <= 2 or lines[first.line + 1].role is Role.CONTENTS


def _prominence(lines: list[Line], heading: Heading) -> tuple[float, int]:
    return heading.evidence, round(lines[heading.line].size)
