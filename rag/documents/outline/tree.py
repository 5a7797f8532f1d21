"""Building the text and its sections from lines."""

from itertools import pairwise

from rag.documents.layout.wrapping import Hyphens, mark_wraps
from rag.documents.lines import Draft, Join, Line
from rag.documents.outline.items import split_inline_items
from rag.documents.outline.nesting import Node, nest
from rag.documents.structure import Document, Section, SectionKind


def outline_lines(draft: Draft) -> Document:
    mark_wraps(draft.lines)
    lines = split_inline_items(draft.lines)
    nodes = nest(lines)
    for node in nodes:
        if lines[node.line].join is Join.WRAP:
            lines[node.line].join = Join.BREAK
    text, offsets = _join(lines)

    sections = []
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        start, end = offsets[node.line], offsets[following.line] if following else len(text)
        body_start = min(offsets[node.body_line] + node.body_column, end)
        sections.append(
            Section(
                node.label, node.title, node.kind, node.parent, start, end, body_start, node.weight, node.attached_to
            )
        )
    title = draft.title or _title(nodes)
    page_starts = _page_starts(lines, offsets, draft.pages)
    return Document(text, sections, "", "", title, page_starts, draft.unreadable_pages, draft.warnings)


def _join(lines: list[Line]) -> tuple[str, list[int]]:
    """The text, one paragraph a line, and the offset of each line in it and of its end."""
    hyphens = Hyphens(lines)
    pieces, offsets = [], [0]
    for line, following in pairwise([*lines, Line("")]):
        if following.join is Join.WRAP:
            pieces.append(hyphens.join(line.text, following.text))
        else:
            pieces.append(line.text if following.join is Join.INLINE else line.text + "\n")
        offsets.append(offsets[-1] + len(pieces[-1]))
    return "".join(pieces), offsets


def _page_starts(lines: list[Line], offsets: list[int], pages: int) -> list[int]:
    """A page with no text starts where the next one does."""
    starts: list[int] = []
    for line, offset in zip(lines, offsets, strict=False):
        starts += [offset] * (line.page - len(starts))
    return starts + [offsets[-1]] * (pages - len(starts))


def _title(nodes: list[Node]) -> str:
    return nodes[0].title if nodes and nodes[0].kind is SectionKind.HEADING and nodes[0].label is None else ""
