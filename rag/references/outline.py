"""Look-up of labels in one document's section tree."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rag.documents.structure import Section, SectionKind
from rag.references.address import (
    ATTACHMENTS,
    CONTAINERS,
    PROVISIONS,
    Address,
    Container,
    address_of,
    shorter_addresses,
)
from rag.references.grammar import item_class
from rag.references.labels import label_parts, natural_key

MAX_RANGE = 100
_GUIDANCE = re.compile(r"(AMC|GM) ?(\d{1,2}(?!\d|\.[A-Z]))? ?(?:to )?(\S.*)", re.DOTALL)


class Entry(NamedTuple):
    """One way to cite a section."""

    index: int
    noun: str
    containers: tuple[Container, ...]
    number: tuple[str, ...]


class Outline:
    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self._starts = [section.start for section in sections]
        self._exact: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        self._below: dict[tuple[str, ...], list[Entry]] = defaultdict(list)  # by every proper prefix of the number
        self._guidance: dict[str, list[tuple[int, str, tuple[str, ...]]]] = defaultdict(list)
        self._containers: list[tuple[Container, ...]] = []
        self.nouns: set[str] = set()
        self.depths: set[int] = set()  # how many levels its numbers have, items aside
        for index, section in enumerate(sections):
            self._add(index, section)

    def _add(self, index: int, section: Section) -> None:
        above = self._containers[section.parent] if section.parent is not None else ()
        self._containers.append(above)
        if not section.label or not label_parts(section.label):
            return
        address = address_of(section.label)
        shorter = shorter_addresses(section.label) if section.kind == SectionKind.ROW else []
        if shorter:
            self._containers[index] = above = shorter[-1][0]
        elif address.noun in CONTAINERS or (address.noun and section.kind == SectionKind.CONTAINER):
            self._containers[index] = (*above, address.container)
        for containers, (noun, number) in [(() if shorter else above, address), *shorter]:
            entry = Entry(index, noun, containers, number)
            self._exact[number].append(entry)
            for length in range(1, len(number)):
                self._below[number[:length]].append(entry)
            self.nouns.add(noun)
            if not noun:
                self.depths.add(len(Address(noun, number).stem.number))
        if section.kind != SectionKind.ITEM and (guidance := _GUIDANCE.fullmatch(section.label)):
            for rule in section.attached_to or (guidance[3],):
                self._guidance[guidance[1]].append((index, guidance[2] or "", label_parts(rule)))

    def section_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def lineage(self, index: int | None) -> list[int]:
        """A section and its ancestors, nearest first."""
        found = []
        while index is not None:
            found.append(index)
            index = self.sections[index].parent
        return found

    def containers_of(self, index: int) -> tuple[Container, ...]:
        return self._containers[index]

    def label(self, index: int) -> str:
        return self.sections[index].label or ""

    def nearest_label(self, index: int) -> str:
        return next(filter(None, map(self.label, self.lineage(index))), "")

    def has(self, number: tuple[str, ...]) -> bool:
        return number in self._exact or number in self._below

    def has_guidance(self) -> bool:
        return bool(self._guidance)

    def find(self, address: Address, within: Sequence[Container] = (), near: Sequence[Container] = ()) -> list[int]:
        """The sections that a label stands for: itself, else its rows, else the unsplit section that holds it."""
        if exact := self._best(self._exact.get(address.number, ()), address, within, near):
            return [entry.index for entry in exact]
        if below := self._best(self._below.get(address.number, ()), address, within, near):
            # A clause table need not have a row for a provision as a whole.
            items = [entry for entry in below if entry.number[len(address.number)][0] == "("]
            return [entry.index for entry in items if len(entry.number) == len(address.number) + 1] or [below[0].index]
        *parent, last = address.number
        if parent and last[0] == "(" and not self.is_split(Address(address.noun, tuple(parent)), last, within, near):
            return self.find(Address(address.noun, tuple(parent)), within, near)
        return []

    def is_split(self, parent: Address, item: str, within: Sequence[Container], near: Sequence[Container]) -> bool:
        """Whether the tree holds the list that `item` would be in."""
        path = tuple(part for part in parent.number if part[0] == "(")
        below = self._best(self._below.get(parent.number, ()), parent, within, near)
        marks = (entry.number[len(parent.number)] for entry in below)
        return any(mark[0] == "(" and item_class(mark, path) == item_class(item, path) for mark in marks)

    def find_guidance(self, label: str) -> list[int]:
        """ "AMC 145.A.45(b)" leaves out the serial number, and may name a paragraph of the guidance or of its rule."""
        cited = _GUIDANCE.fullmatch(label)
        if cited is None:
            return []
        rule = label_parts(cited[3])
        texts = [(index, parts) for index, serial, parts in self._guidance[cited[1]] if cited[2] in (None, serial)]
        if cited[2] == "1" and not any(parts[:3] == rule[:3] for _, parts in texts):
            texts = [(index, parts) for index, serial, parts in self._guidance[cited[1]] if not serial]
        for length in range(len(rule), len(Address("", rule).stem.number) - 1, -1):
            if found := [index for index, parts in texts if parts == rule[:length]]:
                items = "".join(rule[length:])
                inside = self.find(address_of(self.label(found[0]) + items)) if items and len(found) == 1 else []
                return inside or found
        return list(dict.fromkeys(index for index, parts in texts if parts[: len(rule)] == rule))

    def between(self, first: int, last: int, address: Address, end: Address) -> list[int]:
        """The sections that lie between the ends of a range and are of their rank."""
        start, stop = address.number, end.number
        shared = next((n for n, (a, b) in enumerate(zip(start, stop, strict=False)) if a != b), len(start))
        low, high = natural_key(".".join(start)), natural_key(".".join(stop))
        found: dict[tuple[str, ...], int] = {}
        for index in range(first + 1, min(last, first + 50 * MAX_RANGE)):
            label = self.label(index)
            ways = [address_of(label), *(short for _, short in shorter_addresses(label))] if label else []
            for noun, number in ways:
                rank = number[: min(len(start), len(stop))]
                same_sort = len(rank) == min(len(start), len(stop)) and (rank[-1][0] == "(") == (
                    start[len(rank) - 1][0] == "("
                )
                if not same_sort or rank[:shared] != start[:shared] or self._fit(noun, address) is None:
                    continue
                if low < natural_key(".".join(rank)) < high and rank != stop[: len(rank)]:
                    found.setdefault(rank, index)
        return list(found.values())[:MAX_RANGE]

    def _best(
        self, entries: Sequence[Entry], address: Address, within: Sequence[Container], near: Sequence[Container]
    ) -> list[Entry]:
        """Of the sections with one number, those that the noun and the containers point to."""
        ranked = defaultdict(list)
        for entry in entries:
            fit = self._fit(entry.noun, address)
            if fit is None or any(wanted not in entry.containers and wanted[0] in self.nouns for wanted in within):
                continue
            elsewhere = any(c[0] in ATTACHMENTS and c not in near and c not in within for c in entry.containers)
            ranked[fit, elsewhere, -sum(container in near for container in entry.containers)].append(entry)
        return ranked[min(ranked)] if ranked else []

    def _fit(self, noun: str, cited: Address) -> int | None:
        """How well a section's noun suits a citation's: the lower the better, None for not at all."""
        if noun == cited.noun or (not cited.noun and noun in PROVISIONS):
            return 0
        dotted = len(cited.stem.number) > 1
        if not noun:
            if cited.noun in ATTACHMENTS or cited.noun == "recital":
                return 1 if dotted and cited.number[0].isalpha() else None
            return 1 if dotted or cited.noun not in self.nouns else None
        if {noun, cited.noun} <= {"annex", "appendix"}:
            return 2 if cited.noun not in self.nouns else None
        # Manuals call one division a part here and a chapter there.
        loose = {noun, cited.noun} <= {"part", "chapter", "section", ""} and (
            not cited.noun or cited.noun not in self.nouns
        )
        return 2 if loose or (dotted and noun == "article" and not cited.noun) else None
