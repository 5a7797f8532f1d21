"""Choosing which numbered lines are headings."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from rag.documents.lines import Join, Line, Role
from rag.documents.outline.markers import Family, Marker, parse_marker
from rag.documents.outline.numerals import STEP
from rag.documents.outline.sequence import best_run, follows, is_first
from rag.documents.outline.titles import AMENDING_ACT, is_title, is_wrapped_citation, run_in_title

UNLIKELY, PLAIN, CLEAR, STYLED = -3.0, 0.0, 2.0, 4.0
TITLE_LINES = 3


@dataclass(slots=True)
class Heading:
    line: int
    marker: Marker | None
    evidence: float = PLAIN
    local: bool = False  # numbered afresh inside an annex or a provision, whose label then qualifies it

    @property
    def number(self) -> tuple[int, ...]:
        return self.marker.number if self.marker else ()


def choose_headings(lines: list[Line], markers: dict[int, Marker], listed: set[int]) -> list[Heading]:
    candidates: defaultdict[Family, list[Heading]] = defaultdict(list)
    for index, marker in markers.items():
        if marker.family is not Family.ITEM and lines[index].role is Role.BODY and index not in listed:
            evidence = _evidence(lines, index, marker)
            if evidence > UNLIKELY:
                candidates[marker.family].append(Heading(index, marker, evidence))

    provisions = _provisions(lines, candidates[Family.PROVISION], candidates[Family.GUIDANCE])
    decimals = candidates[Family.DECIMAL]
    if _only_cited(provisions, decimals):
        provisions = [heading for heading in provisions if lines[heading.line].level]
    containers = _containers(lines, candidates[Family.ANNEX], candidates[Family.DIVISION], provisions)
    frame = sorted(provisions + containers, key=_position)
    return sorted(frame + _decimals(lines, decimals, frame) + candidates[Family.PATH], key=_position)


def amending_act_line(lines: list[Line], index: int) -> int | None:
    """The line under a heading, after a title that may be wrapped, which names the amending act."""
    for below in range(index + 1, min(index + TITLE_LINES + 2, len(lines))):
        if lines[below - 1].text[-1] in ".;:" and not lines[below - 1].text.endswith("etc."):
            break
        if AMENDING_ACT.match(lines[below].text):
            return below
        if parse_marker(lines[below].text) and lines[below].join is Join.BREAK and len(lines[below - 1].text) < 45:
            break
    return None


def _position(heading: Heading) -> int:
    return heading.line


def _evidence(lines: list[Line], index: int, marker: Marker) -> float:
    line = lines[index]
    rest = line.text[marker.end :]
    if line.level and not rest[:1].islower():
        return STYLED + 1
    if marker.family is Family.PATH:
        return (
            PLAIN
            if (line.join is not Join.WRAP and not rest[:1].islower()) or "\t" in line.text[: marker.end]
            else UNLIKELY
        )
    if (
        marker.family is not Family.DECIMAL
        and is_title(rest, True)
        and not rest[0].islower()
        and amending_act_line(lines, index)
    ):
        return STYLED + 2
    wrapped = line.join is Join.WRAP
    if is_wrapped_citation(lines[index - 1].text if wrapped else "", rest) or (wrapped and rest[:1].islower()):
        return UNLIKELY
    if "\t" in line.text[: marker.end] and marker.family is Family.DECIMAL:
        return CLEAR + 0.5 * is_title(rest)
    if rest[:1].islower():
        # Only a sub-clause that a lead-in or a sibling announces may start in lower case.
        before = lines[index - 1].text if index else ""
        announced = before.endswith((":", ";", " and", " or", ",", "—", "–"))
        return -1.0 if announced and marker.family is Family.DECIMAL and len(marker.number) > 1 else UNLIKELY
    if line.bold:
        return STYLED
    if not rest and line.text.endswith(".") and marker.family is not Family.DECIMAL and wrapped:
        return UNLIKELY
    titled = not rest or is_title(rest) or bool(run_in_title(rest)) or (line.text[0] == "§" and len(rest) < 160)
    evidence = CLEAR if titled else 0.5 if marker.family is Family.DECIMAL else -1.0
    if marker.family is Family.DECIMAL and not any(map(str.isalpha, rest[:40])):
        evidence = -1.0  # a number alone, or a row of figures
    return evidence - 2.0 * wrapped


def _provisions(lines: list[Line], provisions: list[Heading], guidance: list[Heading]) -> list[Heading]:
    sourced = [heading for heading in provisions + guidance if heading.evidence > STYLED + 1]
    if len(sourced) >= max(2, len(provisions + guidance) / 3):
        return sorted((heading for heading in provisions + guidance if heading.evidence > STYLED), key=_position)
    chosen = [heading for heading in guidance if heading.evidence >= CLEAR]
    for group in _by_series(provisions):
        run = _run(group, jump_cost=0.5)
        if len(run) > 1 or any(heading.evidence >= CLEAR for heading in run):
            chosen += _with_repeats(lines, group, run)
    return sorted(chosen, key=_position)


def _only_cited(provisions: list[Heading], decimals: list[Heading]) -> bool:
    """A manual's or a judgment's numbering runs on past the rules that it quotes; a regulation's starts afresh."""
    starts = [heading.line for heading in provisions]
    crossed = restarted = 0
    run = _run([heading for heading in decimals if heading.evidence > PLAIN], jump_cost=1.5)
    for before, after in pairwise(run):
        place = bisect(starts, after.line)
        if place != bisect(starts, before.line):
            numbered_by_it = provisions[place - 1].number == after.number[:1] and len(after.number) > 1
            crossed += follows(before.number, after.number) and not numbered_by_it
    for before, after in pairwise(decimals):
        restarted += bisect(starts, after.line) != bisect(starts, before.line) and is_first(after.number)
    return crossed > restarted and len(run) * 2 > len(provisions)


def _containers(
    lines: list[Line], annexes: list[Heading], divisions: list[Heading], provisions: list[Heading]
) -> list[Heading]:
    chosen = [heading for heading in annexes if heading.evidence >= CLEAR]
    starts = [heading.line for heading in provisions]
    below = {heading.line for heading in provisions}
    # Among provisions a division is followed at once by one of them; otherwise it is a line of one's text.
    for heading in reversed(divisions):
        inside = bisect(starts, heading.line) > 0 and len(provisions) > 2
        leads = _leads_to(lines, heading.line, below)
        if heading.evidence >= (PLAIN if leads else STYLED if inside else CLEAR):
            chosen.append(heading)
            below.add(heading.line)
    return chosen


def _leads_to(lines: list[Line], index: int, headings: set[int]) -> bool:
    for below in range(index + 1, min(index + TITLE_LINES + 5, len(lines))):
        if lines[below - 1].text[-1] in ".;" and not lines[below - 1].text.startswith(("Authority:", "Source:")):
            break
        if below in headings or lines[below].role is Role.CONTENTS:
            return True
    return False


def _decimals(lines: list[Line], decimals: list[Heading], frame: list[Heading]) -> list[Heading]:
    """One run of numbers through the body, and one for each annex or provision that starts again from 1."""
    starts = [heading.line for heading in frame]
    segments: defaultdict[int, list[Heading]] = defaultdict(list)
    for heading in decimals:
        segments[bisect(starts, heading.line)].append(heading)

    body: list[Heading] = []
    chosen: list[Heading] = []
    for place, segment in segments.items():
        owner = frame[place - 1] if place else None
        family = owner.marker.family if owner and owner.marker else None
        lettered = [heading for heading in segment if heading.marker and heading.marker.series]
        segment = [heading for heading in segment if heading.marker and not heading.marker.series]
        chosen += [heading for group in _by_series(lettered) for heading in _numbering(lines, group)]
        dotted = [heading for heading in segment if len(heading.number) > 1]
        if owner is None or (dotted and _carries_on(dotted[0], owner, body)):
            body += segment
        elif family in (Family.PROVISION, Family.GUIDANCE):
            chosen += _local(_numbering(lines, segment)) if len(dotted) > 1 else []
        elif segment and is_first(segment[0].number) and (family is Family.ANNEX or _restarts(lines, segment, body)):
            chosen += _local(_numbering(lines, segment))
        else:
            body += segment
    return chosen + _numbering(lines, body)


def _carries_on(first: Heading, owner: Heading, body: list[Heading]) -> bool:
    """Whether 3.1 belongs to the body's numbering: it stands under "Article 3", or comes after 2.9."""
    family = owner.marker.family if owner.marker else None
    if first.number[:1] == owner.number and (family is not Family.ANNEX or not body):
        return True
    return any(len(heading.number) > 1 and follows(heading.number, first.number) for heading in body[-20:])


def _restarts(lines: list[Line], segment: list[Heading], body: list[Heading]) -> bool:
    return bool(body) and not any(follows(body[-1].number, heading.number) for heading in segment[:1])


def _local(headings: list[Heading]) -> list[Heading]:
    for heading in headings:
        heading.local = True
    return headings


def _numbering(lines: list[Line], candidates: list[Heading]) -> list[Heading]:
    """The best run of decimals. Whole numbers count only in one form: "7." or "7", not both."""
    runs = []
    for shape in (".", ""):
        alike = [
            heading
            for heading in candidates
            if len(heading.number) > 1
            or heading.evidence >= STYLED
            or (heading.marker and heading.marker.shape == shape)
        ]
        runs.append(_run(alike, jump_cost=1.5))
    run = max(runs, key=lambda found: sum(heading.evidence + 2 for heading in found))
    return _with_repeats(lines, candidates, _without_lists(run, candidates))


def _without_lists(run: list[Heading], candidates: list[Heading]) -> list[Heading]:
    """Drops whole numbers that only happen to fit: the "3." of a list that began inside section 2.9."""
    members = {heading.line for heading in run}
    styled = sum(heading.evidence >= STYLED for heading in run) * 2 > len(run)
    dotted = sum(len(heading.number) > 1 for heading in run) * 2 > len(run)
    for before, heading in pairwise(candidates):
        if len(heading.number) == 1 and heading.evidence < STYLED and (styled or dotted):
            in_list = before.line not in members and before.number == (heading.number[0] - STEP,)
            if in_list and (styled or heading.evidence <= before.evidence):
                members.discard(heading.line)
    run = [heading for heading in run if heading.line in members]
    if len(run) == 1 and run[0].evidence < CLEAR and not (len(run[0].number) > 1 and run[0].evidence > PLAIN):
        return []
    return run


def _with_repeats(lines: list[Line], candidates: list[Heading], run: list[Heading]) -> list[Heading]:
    """Adds headings that are out of order or numbered twice, where they look like their neighbours."""
    members = {heading.line for heading in run}
    starts = [heading.line for heading in run]
    extra = []
    for heading in candidates:
        place = bisect(starts, heading.line)
        if heading.line in members:
            continue
        if heading.evidence > STYLED and not lines[heading.line].size:
            extra.append(heading)
        elif place and len(heading.number) > 1:
            before = run[place - 1]
            if before.number[0] == heading.number[0] and heading.evidence >= max(CLEAR, min(before.evidence, STYLED)):
                extra.append(heading)
    return run + extra


def _run(candidates: list[Heading], jump_cost: float) -> list[Heading]:
    indexes = best_run(
        [heading.number for heading in candidates], [heading.evidence for heading in candidates], jump_cost
    )
    return [candidates[index] for index in indexes]


def _by_series(candidates: list[Heading]) -> list[list[Heading]]:
    groups: defaultdict[str, list[Heading]] = defaultdict(list)
    for heading in candidates:
        groups[heading.marker.series if heading.marker else ""].append(heading)
    return list(groups.values())
