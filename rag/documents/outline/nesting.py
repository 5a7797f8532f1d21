"""Putting headings and items under their parents, with their labels, titles and weights."""

from collections import Counter
from dataclasses import dataclass

from rag.documents.lines import Join, Line, Role
from rag.documents.outline.headings import TITLE_LINES, Heading, amending_act_line, choose_headings
from rag.documents.outline.items import find_items
from rag.documents.outline.listings import CONTENTS_TITLE, HISTORY_TITLE, find_listings
from rag.documents.outline.markers import Family, Marker, parse_marker
from rag.documents.outline.titles import AMENDING_ACT, is_title, run_in_title
from rag.documents.outline.unnumbered import GUIDANCE_TITLES, is_unnumbered_heading
from rag.documents.structure import SectionKind, Weight

CONTAINERS = (Family.ANNEX, Family.DIVISION)
MAX_DEPTH = 40


@dataclass(slots=True)
class Node:
    """A section, placed by lines rather than offsets."""

    line: int
    kind: SectionKind
    body_line: int
    body_column: int = 0
    label: str | None = None
    title: str = ""
    parent: int | None = None
    weight: Weight = Weight.RULE
    attached_to: tuple[str, ...] = ()
    marker: Marker | None = None
    level: int = 0

    @property
    def family(self) -> Family | None:
        return self.marker.family if self.marker else None


def nest(lines: list[Line]) -> list[Node]:
    markers = {index: marker for index, line in enumerate(lines) if (marker := parse_marker(line.text))}
    headings = choose_headings(lines, markers, find_listings(lines, markers))
    return _Tree(lines, headings).build()


class _Tree:
    def __init__(self, lines: list[Line], headings: list[Heading]) -> None:
        self.lines = lines
        self.headings = {heading.line: heading for heading in headings}
        self.nodes: list[Node] = []
        self.open: list[int] = []
        self.labels: set[str] = set()
        self.uses = Counter(heading.marker.label for heading in headings if heading.marker)
        titled = sum(
            is_title(lines[h.line].text[h.marker.end :], lines[h.line].stands_out) for h in headings if h.marker
        )
        self.guess = titled < 3 and sum(line.level > 0 for line in lines) < 3
        self.has_articles = any(label.startswith("Article ") for label in self.uses)

    def build(self) -> list[Node]:
        index = body = 0
        while index < len(self.lines):
            node = self._heading_at(index)
            if node is None:
                index += 1
                continue
            self._add_body(body, index)
            self._add_heading(node)
            body = node.body_line + (node.body_column > 0)
            index = max(body, index + 1)
            while (
                node.kind is SectionKind.CONTENTS
                and index < len(self.lines)
                and self.lines[index].role is Role.CONTENTS
            ):
                body = index = index + 1
        self._add_body(body, len(self.lines))
        return self.nodes

    def _heading_at(self, index: int) -> Node | None:
        line = self.lines[index]
        if line.role is Role.CONTENTS or (
            index + 1 < len(self.lines)
            and self.lines[index + 1].role is Role.CONTENTS
            and CONTENTS_TITLE.match(line.text)
        ):
            titled = bool(CONTENTS_TITLE.match(line.text))
            return Node(
                index, SectionKind.CONTENTS, index + titled, title=line.text if titled else "", level=line.level
            )
        heading = self.headings.get(index)
        in_provision = any(self.nodes[above].family in (Family.PROVISION, Family.GUIDANCE) for above in self.open)
        if heading is None and not is_unnumbered_heading(self.lines, index, self.guess and not in_provision):
            return None
        if heading is None and in_provision and not line.level:
            return None
        marker = heading.marker if heading else None
        kind = SectionKind.CONTAINER if marker and marker.family in CONTAINERS else SectionKind.HEADING
        node = Node(index, kind, index, label=marker.label if marker else None, marker=marker, level=line.level)
        self._read_title(node)
        if HISTORY_TITLE.match(node.title) and (marker is None or marker.number[:1] == (0,) or " " in node.title):
            node.kind = SectionKind.HISTORY
        return node

    def _read_title(self, node: Node) -> None:
        """Finds how far the title runs: on over wrapped lines, or on the line below a bare number."""
        lines, first = self.lines, self.lines[node.line]
        column = node.marker.end if node.marker else 0
        rest = first.text[column:]
        act = amending_act_line(lines, node.line) if node.marker and node.family is not Family.PATH else None
        last = node.line
        if act and not any(index in self.headings for index in range(node.line + 1, act)):
            last = act - 1
        else:
            act = None
            while last - node.line < TITLE_LINES and self._continues_title(
                node, last + 1, bool(rest) or last > node.line
            ):
                last += 1
        title = " ".join([rest, *(line.text for line in lines[node.line + 1 : last + 1])]).strip()
        runs_on = last + 1 < len(lines) and lines[last + 1].join is Join.WRAP and last + 1 not in self.headings
        named = node.family not in (Family.DECIMAL, Family.PATH) and len(title) < 200 and not run_in_title(title)
        if (
            act
            or named
            or not node.marker
            or (is_title(title, first.stands_out) and not (runs_on and not first.stands_out))
        ):
            node.title, node.body_line = title.rstrip(".: ").replace("\t", " "), (act or last) + 1
            for index in range(node.line + 1, last + 1):
                lines[index].join = Join.WRAP if rest or index > node.line + 1 else Join.BREAK
            for line in lines[last + 1 : node.body_line + 1]:
                line.join = Join.BREAK if line.join is Join.WRAP else line.join
        else:
            node.title, node.body_column = run_in_title(rest), column

    def _continues_title(self, node: Node, index: int, begun: bool) -> bool:
        if index >= len(self.lines) or index in self.headings:
            return False
        line, before = self.lines[index], self.lines[index - 1]
        marker = parse_marker(line.text)
        if line.role is not Role.BODY or line.join is Join.INLINE or (marker and marker.family is Family.ITEM):
            return False
        if not begun:
            bare_number = node.family in (Family.DECIMAL, Family.PATH) and not before.stands_out
            below = self.lines[index + 1] if index + 1 < len(self.lines) else None
            wraps = below is not None and below.join is Join.WRAP and len(below.text) > 60 and not line.stands_out
            return not bare_number and not wraps and is_title(line.text, line.stands_out)
        if before.stands_out:
            alike = (line.bold, line.level, line.size) == (before.bold, before.level, before.size)
            return alike and (line.join is Join.WRAP or line.tight)
        if node.family in CONTAINERS and before.text.isupper() and line.text.isupper() and len(before.text) > 30:
            return True
        return line.join is Join.WRAP and len(line.text) < 60 and line.text[-1] not in ".:;,"

    def _add_heading(self, node: Node) -> None:
        while self.open and (len(self.open) > MAX_DEPTH or not self._holds(self.nodes[self.open[-1]], node)):
            self.open.pop()
        node.parent = self.open[-1] if self.open else None
        above = self._label_above(node.parent)
        if node.marker:
            node.weight, node.attached_to = node.marker.weight, node.marker.attached_to
            repeated = node.family is Family.DIVISION and self.uses[node.marker.label] > 1
            if self.headings[node.line].local:
                owner = next(
                    (self.nodes[i] for i in reversed(self.open) if self.nodes[i].family not in (None, Family.DECIMAL)),
                    None,
                )
                node.label = f"{owner.label}, point {node.label}" if owner else node.label
            elif repeated and above:
                node.label = f"{above}, {node.label}"
            if node.family is Family.PATH and node.weight is Weight.GUIDANCE:
                node.attached_to = (node.marker.label.split(".Guidance")[0],)
            elif node.family is Family.PATH:
                node.kind = SectionKind.ITEM
        elif node.title.lower() in GUIDANCE_TITLES:
            node.weight, node.attached_to = Weight.GUIDANCE, (above,) if above else ()
        self._append(node)
        self.open.append(len(self.nodes) - 1)

    def _holds(self, above: Node, node: Node) -> bool:
        """Whether the open section `above` is an ancestor of the new heading."""
        if above.kind is SectionKind.CONTENTS or (
            above.kind is SectionKind.HISTORY and node.marker and not above.marker
        ):
            return False
        if node.marker is None:
            if node.title.lower() in GUIDANCE_TITLES:
                return above.weight is Weight.RULE
            if above.level and node.level:
                return above.level < node.level
            if above.marker is None:
                return bool(above.level) or (above.body_line == node.line and not node.level and above.parent is None)
            return bool(above.title or above.family is not Family.DECIMAL) and (
                node.level != 1 or above.family in CONTAINERS
            )
        if above.marker is None:
            if above.weight is not Weight.RULE and above.title.lower() in GUIDANCE_TITLES:
                return False
            if above.parent is not None and not self._holds(self.nodes[above.parent], node):
                return False
            if above.level and node.level:
                return above.level < node.level
            return (node.family is Family.DECIMAL and not node.title) or (above.level > 0 and above.line == 0)
        return self._holds_by_number(above.marker, node.marker)

    def _holds_by_number(self, above: Marker, marker: Marker) -> bool:
        if marker.family is Family.ANNEX or marker.series == "appendix":
            return above.family is Family.ANNEX and above.series == "annex" != marker.series
        if marker.family is Family.DIVISION:
            alike = [self.nodes[index].marker for index in self.open]
            return above.family in CONTAINERS and not any(found and found.series == marker.series for found in alike)
        if above.family in CONTAINERS:
            return True
        if marker.family in (Family.PROVISION, Family.GUIDANCE):
            return False
        if above.family in (Family.PROVISION, Family.GUIDANCE):
            return True
        if above.family is Family.PATH:
            return marker.label.startswith((above.label + "(", above.label + "."))
        stem = (
            above.number[:-1]
            if above.number[-1] == 0 and len(above.number) == 2 and len(marker.number) > 2
            else above.number
        )
        deeper = len(marker.number) > len(stem) or marker.family is Family.PATH
        return above.series == marker.series and deeper and marker.number[: len(stem)] == stem

    def _add_body(self, start: int, end: int) -> None:
        if start >= end:
            return
        if not self.open or self.nodes[self.open[-1]].kind is SectionKind.CONTENTS:
            del self.open[-1:]
            owner = self.open[-1] if self.open else None
            self._append(Node(start, SectionKind.TEXT, start, parent=owner))
        owner = self.open[-1] if self.open else None
        if owner is not None and self.nodes[owner].kind is SectionKind.HISTORY:
            return
        recitals = (
            self.has_articles
            and not self.labels
            and any(line.text.lower().startswith("whereas") for line in self.lines[start:end])
        )
        parents = [owner]
        for entry in find_items(self.lines, start, end):
            del parents[entry.depth + 1 :]
            node = Node(entry.line, SectionKind.TEXT, entry.line, parent=parents[-1])
            if entry.marker:
                node.kind, node.body_column = SectionKind.ITEM, entry.marker.end
                node.label = self._item_label(node.parent, entry.marker, recitals)
                node.weight = Weight.GUIDANCE if recitals else node.weight
                if entry.line > start and AMENDING_ACT.match(self.lines[entry.line - 1].text):
                    node.line -= 1
                    self.lines[entry.line].join = Join.BREAK
            if self.nodes and self.nodes[-1].line == node.line:
                self.nodes.pop()
            self._append(node)
            if entry.marker:
                parents.append(len(self.nodes) - 1)

    def _item_label(self, parent: int | None, marker: Marker, recital: bool) -> str | None:
        """None for a second list under one heading, whose items nobody could cite."""
        above = self._label_above(parent)
        owner = self.nodes[parent] if parent is not None else None
        if owner and owner.kind is SectionKind.ITEM and owner.label is None:
            return None
        if owner and not owner.marker and owner.kind is SectionKind.HEADING and owner.weight is not Weight.RULE:
            label = f"{above} {owner.title}, point {marker.label}" if above else f"{owner.title}, point {marker.label}"
        elif above is None:
            label = (
                f"Recital {marker.label}" if recital else f"({marker.label})" if marker.shape == "()" else marker.label
            )
        elif owner and (owner.family is Family.GUIDANCE or owner.family in CONTAINERS):
            label = (
                f"{above}, point ({marker.label})"  # AMC1 145.A.70(a) is another AMC, not point (a) of AMC1 145.A.70
            )
        else:
            label = f"{above}({marker.label})"
        return None if label in self.labels or label in self.uses else label

    def _label_above(self, index: int | None) -> str | None:
        while index is not None and self.nodes[index].label is None:
            index = self.nodes[index].parent
        return None if index is None else self.nodes[index].label

    def _append(self, node: Node) -> None:
        if node.parent is not None and node.weight is Weight.RULE:
            node.weight, node.attached_to = self.nodes[node.parent].weight, self.nodes[node.parent].attached_to
        if node.label:
            self.labels.add(node.label)
        self.nodes.append(node)
