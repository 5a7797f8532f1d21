"""Nesting the lettered and numbered items under one heading."""

import re
from dataclasses import dataclass, replace

from rag.documents.layout.wrapping import BULLET, ends_sentence
from rag.documents.lines import Join, Line, Role
from rag.documents.outline.markers import Family, Marker, parse_item, parse_marker
from rag.documents.outline.numerals import STEP, distance, readings
from rag.documents.outline.titles import AMENDING_ACT, is_wrapped_citation

MAX_DEPTH = 8
LOOK_AHEAD = 40
SAME_INDENT = 4  # points
# "(a) (1) The...", or with a run-in title as in the US Code of Federal Regulations: "(a) Standard. (1) The..."
INLINE_ITEM = re.compile(
    r"(?:[A-Z][^.—]{2,140}(?:\. |\.?— ?)|[A-Z][^.:]{2,60}: (?=\(\w\) [A-Z]))?(?=\((?:1|a|i|A)\)[ \t(])"
)


@dataclass(slots=True)
class Entry:
    """An item, or with no marker the text that follows a list."""

    line: int
    depth: int  # 0 directly under the heading
    marker: Marker | None = None


@dataclass(slots=True)
class _Level:
    style: str
    shape: str
    place: int
    line: int
    fragments: bool  # its items complete a sentence, so a new paragraph after the last one is not part of it


def split_inline_items(lines: list[Line]) -> list[Line]:
    """Gives an item that starts on its parent's line a line of its own."""
    result = []
    for line in lines:
        for _ in range(MAX_DEPTH):
            if line.role is not Role.BODY or "(" not in line.text[1:200]:
                break
            marker = parse_marker(line.text)
            if not marker or marker.family not in (Family.ITEM, Family.DECIMAL):
                break
            if not (inline := INLINE_ITEM.match(line.text, marker.end)):
                break
            result.append(replace(line, text=line.text[: inline.end()]))
            line = replace(line, text=line.text[inline.end() :], join=Join.INLINE, level=0, indent=None)
        result.append(line)
    return result


def find_items(lines: list[Line], start: int, end: int) -> list[Entry]:
    """The items among the lines between two headings."""
    candidates = [(index, marker) for index in range(start, end) if (marker := _candidate(lines, index))]
    entries: list[Entry] = []
    levels: list[_Level] = []
    for position, (index, marker) in enumerate(candidates):
        ahead = [found for _, found in candidates[position + 1 : position + 1 + LOOK_AHEAD]]
        if not (choice := _place(lines, index, marker, levels, ahead)):
            continue
        depth, style, place = choice
        continues = depth < len(levels) and levels[depth].style == style and place > levels[depth].place
        entries += _text_after_list(lines, levels, depth + continues, index)
        fragments = _is_fragment(lines, index, marker) or (continues and levels[depth].fragments)
        levels[depth:] = [_Level(style, marker.shape, place, index, fragments)]
        entries.append(Entry(index, depth, marker))
    return entries + _text_after_list(lines, levels, 0, end)


def _is_fragment(lines: list[Line], index: int, marker: Marker) -> bool:
    """Whether the item goes on from the words before it, rather than being a paragraph of its own."""
    before = lines[index - 1].text if index else ""
    return lines[index].text[marker.end : marker.end + 1].islower() or before.endswith((";", " and", " or", ":"))


def _candidate(lines: list[Line], index: int) -> Marker | None:
    line = lines[index]
    if line.role is not Role.BODY or not (marker := parse_item(line.text)):
        return None
    before = lines[index - 1].text if line.join is Join.WRAP else ""
    if line.join is Join.WRAP and is_wrapped_citation(before, line.text[marker.end :]):
        return None
    return marker


def _place(
    lines: list[Line], index: int, marker: Marker, levels: list[_Level], ahead: list[Marker]
) -> tuple[int, str, int] | None:
    """The depth, style and place that fit the open lists best, or None if the line is no item."""
    line = lines[index]
    before = lines[index - 1].text if index else ""
    wrapped = line.join is Join.WRAP and not (ends_sentence(before) or before.endswith((" and", " or", ",")))
    options: list[tuple[float, int, str, int]] = []
    for style, place in readings(marker.label):
        borne_out = _is_borne_out(marker, style, place, ahead)
        for depth, level in enumerate(levels):
            steps = distance(level.place, place)
            if level.style == style and 0 < steps <= 4 and line.join is not Join.INLINE:
                fit = (4 if steps == 1 else 1.5 - steps / 4) - 2.5 * (level.shape != marker.shape)
                options.append((fit + borne_out + _alignment(lines[level.line], line), depth, style, place))
        if place == STEP:
            depth = _depth_of_new_list(lines, index, marker, style, levels)
            fit = 2.5 + (before.endswith((":", "—")) or line.join is Join.INLINE)
            lone_initial = marker.shape == "." and style in "AI" and not borne_out
            if depth < MAX_DEPTH and not lone_initial:
                options.append((fit + 2 * borne_out, depth, style, place))
        elif not levels and line.join is Join.BREAK and (marker.shape == "()" or borne_out):
            options.append((0.5 + borne_out - place / STEP / 1000, 0, style, place))
    if not options:
        return None
    fit, depth, style, place = max(options)
    return (depth, style, place) if fit >= (4 if wrapped else 0) else None


def _is_borne_out(marker: Marker, style: str, place: int, ahead: list[Marker]) -> bool:
    """Whether the next number of this style comes before this number does again."""
    for other in ahead:
        if other.shape == marker.shape:
            if other.label == marker.label:
                return False
            if any(style == theirs and distance(place, at) == 1 for theirs, at in readings(other.label)):
                return True
    return False


def _alignment(sibling: Line, line: Line) -> float:
    if sibling.indent is None or line.indent is None or sibling.page != line.page:
        return 0
    return 0 if abs(sibling.indent - line.indent) <= 3 * SAME_INDENT else -1


def _depth_of_new_list(lines: list[Line], index: int, marker: Marker, style: str, levels: list[_Level]) -> int:
    """Under the last item, unless a list of the same style is open: then it is that list's successor."""
    line = lines[index]
    for depth in reversed(range(len(levels))):
        level = levels[depth]
        if (level.style, level.shape) == (style, marker.shape):
            indent = lines[level.line].indent
            deeper = indent is not None and line.indent is not None and line.indent > indent + SAME_INDENT
            announced = depth < len(levels) - 1 and _next_paragraph(lines, levels[-1].line, index) is None
            return len(levels) if deeper or announced or line.join is Join.INLINE else depth
    return len(levels)


def _text_after_list(lines: list[Line], levels: list[_Level], kept: int, end: int) -> list[Entry]:
    """When lists close, a new paragraph after the last item of the innermost belongs to what introduced it."""
    if kept >= len(levels) or not levels[-1].fragments:
        return []
    paragraph = _next_paragraph(lines, levels[-1].line, end)
    return [] if paragraph is None else [Entry(paragraph, len(levels) - 1)]


def _next_paragraph(lines: list[Line], item: int, end: int) -> int | None:
    for index in range(item + 1, min(end, item + 200)):
        line, before = lines[index], lines[index - 1]
        if line.join is Join.BREAK and line.role is Role.BODY and not AMENDING_ACT.match(line.text):
            if before.text.endswith(":") or (index == item + 1 and len(before.text) < 8):
                return None
            if not BULLET.match(line.text):
                return index
    return None
