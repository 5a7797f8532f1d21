"""The third stage: look each citation up in the section trees. It never guesses by similarity."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from rag.documents.structure import SectionKind
from rag.references.address import ATTACHMENTS, CONTAINERS, Address, Container, address_of
from rag.references.citation import Citation, Cue, Place
from rag.references.labels import label_parts
from rag.references.library import Book, Library
from rag.references.outline import Outline
from rag.references.relative import absolute_places


class Status(StrEnum):
    RESOLVED = "resolved"
    AMBIGUOUS = "ambiguous"  # more than one section answers to it
    EXTERNAL = "external"  # its document is not loaded
    DANGLING = "dangling"  # its document is loaded and has no such section


@dataclass(frozen=True, slots=True)
class Target:
    book: str
    label: str  # empty for the document as a whole


@dataclass(slots=True)
class Resolution:
    status: Status
    targets: list[Target] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the labels that were not found
    book: str | None = None  # where they were looked for, if it is dangling


def resolve(citation: Citation, source: Book, library: Library) -> Resolution | None:
    """Where a citation in `source` leads, or None if it turns out to be no citation."""
    for name in citation.names:
        books = library.named(name)
        # "MOE 2.18" in a manual that goes by that name, as another does.
        if books and (name.certain or citation.cue == Cue.WORD or not citation.relative):
            return _in_books(citation, [source] if source in books else books, source)
    if citation.series and (found := _in_series(citation, source, library)):
        return found
    if any(name.certain for name in citation.names):
        return Resolution(Status.EXTERNAL, missing=citation.labels)
    return _at_home(citation, source, library)


def _in_series(citation: Citation, source: Book, library: Library) -> Resolution | None:
    books = library.with_series(citation.series)
    if citation.series in source.series and source.kind not in ("manual", "evidence"):
        books = [source, *(book for book in books if book is not source)]
    if not books:
        # "§ 4.2" in a contract is its own section; "§ 43.9" or "145.A.30" there is not.
        own_number = citation.series.isdecimal() and source.outline.has((citation.series,)) and not citation.names
        return None if own_number else Resolution(Status.EXTERNAL, missing=citation.labels)
    if citation.noun == "guidance":
        books = [book for book in books if book.outline.has_guidance()]
        if not books:
            return Resolution(Status.EXTERNAL, missing=citation.labels)
    results = [_in_book(citation, book, source) for book in books]
    # Rules and their guidance may be in two files, and both then hold the series: the first to have the label wins.
    return min(results, key=lambda result: len(result.missing))


def _in_books(citation: Citation, books: list[Book], source: Book) -> Resolution:
    results = [_in_book(citation, book, source) for book in books]
    complete = [result for result in results if not result.missing]
    if len(complete) > 1:
        return Resolution(Status.AMBIGUOUS, [target for result in complete for target in result.targets])
    return min(results, key=lambda result: len(result.missing))


def _at_home(citation: Citation, source: Book, library: Library) -> Resolution | None:
    outline = source.outline
    places = citation.places
    if citation.relative:
        places = absolute_places(citation, outline)
        if not places:
            return None
    result = _in_book(citation, source, source, places)
    if not result.missing:
        return result
    if citation.cue == Cue.NONE or (citation.cue == Cue.HINT and not _has_neighbours(result.missing, outline)):
        return Resolution(Status.RESOLVED, result.targets) if result.targets else None
    if citation.relative or result.targets:
        return result
    if citation.last_named and (books := library.named(citation.last_named)):
        elsewhere = _in_books(citation, books, source)
        if not elsewhere.missing and not _is_numbered_like(address_of(places[0].label), outline, strictly=True):
            return elsewhere
    if _is_numbered_like(address_of(places[0].label), outline) and not _outside(citation, outline):
        return result
    return Resolution(Status.EXTERNAL, missing=result.missing)


def _in_book(citation: Citation, book: Book, source: Book, places: tuple[Place, ...] | None = None) -> Resolution:
    outline = book.outline
    if citation.noun == "part" and citation.series:
        return Resolution(Status.RESOLVED, [Target(book.id, "")])
    within = [address_of(label).container for label in citation.within if not citation.series]
    near = outline.containers_of(outline.section_at(citation.start)) if book is source and outline.sections else ()
    result = Resolution(Status.RESOLVED)
    for place in places or citation.places:
        indexes, missing = _find_place(place, citation, outline, within, near)
        labels = [outline.label(index) for index in indexes]
        result.targets += [target for label in labels if (target := Target(book.id, label)) not in result.targets]
        result.missing += missing
        if _is_repeated(indexes, outline):
            result.status = Status.AMBIGUOUS
    if result.missing:
        # An annex or a recital is often published apart from the text that was loaded.
        noun = address_of(result.missing[0]).noun
        apart = (noun in ATTACHMENTS or noun == "recital") and (noun not in outline.nouns or citation.series)
        unlabelled = not outline.nouns
        result.status, result.book = (Status.EXTERNAL, None) if apart or unlabelled else (Status.DANGLING, book.id)
    return result


def _find_place(
    place: Place, citation: Citation, outline: Outline, within: list[Container], near: tuple[Container, ...]
) -> tuple[list[int], list[str]]:
    ends = [place.label, place.last] if place.last else [place.label]
    found = [_find_label(label, citation, outline, within, near) for label in ends]
    missing = [label for label, indexes in zip(ends, found, strict=True) if not indexes]
    if place.last and not missing:
        found.insert(1, outline.between(found[0][-1], found[1][0], address_of(place.label), address_of(place.last)))
    return [index for indexes in found for index in indexes], missing


def _find_label(
    label: str, citation: Citation, outline: Outline, within: list[Container], near: tuple[Container, ...]
) -> list[int]:
    if citation.noun == "guidance":
        return outline.find_guidance(label)
    for address in _readings(label, citation):
        if found := outline.find(address, within, near):
            return found
    return []


def _readings(label: str, citation: Citation) -> Iterator[Address]:
    address = address_of(label)
    if citation.noun == "appendix" and citation.series:
        yield address_of(f"{label} to {citation.within[0]}")
        return
    if not address.number:
        return
    if citation.within and citation.noun not in CONTAINERS:
        yield address_of(f"{citation.within[-1]} {label}")  # "point 3 of Annex II" as "Annex II 3"
        yield address_of(citation.within[-1] + re.sub(r"^\w+", r"(\g<0>)", label))
    if citation.noun == "section" and re.match(r"[IVX]+\b", label):
        yield address_of(f"Section {label}")
    yield address
    if address.noun == "article" and len(address.stem.number) > 1:  # "Article 6.1"
        yield Address("article", (address.number[0], *(f"({part.strip('()')})" for part in address.number[1:])))
    if address.noun == "recital":
        yield Address("", (f"({address.number[0]})",))


def _is_repeated(indexes: list[int], outline: Outline) -> bool:
    """Two headings with one number. A clause table may repeat an id to go on with its clause."""
    labels = [label_parts(outline.label(index)) for index in indexes if outline.sections[index].kind != SectionKind.ROW]
    return len(set(labels)) < len(labels)


def _has_neighbours(labels: list[str], outline: Outline) -> bool:
    """ "(3.15)" is taken for a dead reference where 3.14 exists, and "(7.50)" is not."""
    for label in labels:
        *parent, last = address_of(label).stem.number
        if not last.isdecimal():
            return False
        siblings = [(*parent, str(int(last) - step)) for step in (-1, 1, 2)]
        if not any(map(outline.has, siblings)) and not (last == "1" and len(parent) > 1 and outline.has(tuple(parent))):
            return False
    return True


def _is_numbered_like(address: Address, outline: Outline, strictly: bool = False) -> bool:
    """Whether a label that the document lacks could have been its own. "Article 5" in a manual could not."""
    levels = address.stem.number
    if not levels:
        return False
    if len(levels) > 1:
        return outline.has(levels[:1]) or (not strictly and len(levels) in outline.depths and levels[0].isdecimal())
    if address.noun:
        return address.noun in outline.nouns and (address.noun == "article" or _is_close(levels[0], outline))
    return _is_close(levels[0], outline)


def _is_close(number: str, outline: Outline) -> bool:
    """Part 6 of a manual of five parts is a dead reference; Part 21 is another document."""
    return number.isdecimal() and any(outline.has((str(int(number) - step),)) for step in range(-1, 5))


def _outside(citation: Citation, outline: Outline) -> bool:
    """Whether it is placed in a container that this document lacks: "point 3 of Annex V"."""
    return any(not outline.find(address_of(label)) for label in citation.within)
