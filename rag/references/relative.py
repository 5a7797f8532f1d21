"""Turns "point (1)" and "paragraph (c) of this section" into whole labels, given where they stand."""

from rag.documents.structure import SectionKind
from rag.references.address import Address, address_of
from rag.references.citation import Citation, Cue, Place
from rag.references.labels import label_parts
from rag.references.nesting import as_items
from rag.references.outline import Outline

_WHOLE_PROVISION = frozenset({"section", "article", "rule", "clause", "amc", "gm", "guidance"})


def absolute_places(citation: Citation, outline: Outline) -> tuple[Place, ...]:
    """Empty if nothing near has such items: with so little to go on, no reference is better than a wrong one."""
    if not outline.sections:
        return ()
    first = citation.places[0].label
    here = outline.nearest_label(outline.section_at(citation.start))
    bases = _bases(here, outermost_first=citation.own in _WHOLE_PROVISION)
    item = label_parts(as_items(first))[0]
    for base in bases:
        if outline.has((*address_of(base).number, item)):
            return _under(base, citation)
    if first[0] != "(":
        return _numbered_paragraphs(citation, here, outline)
    if citation.cue == Cue.WORD:
        for base in bases:
            if outline.is_split(address_of(base), item, (), ()):
                return _under(base, citation)  # the list is there and lacks this item
    return ()


def _bases(label: str, outermost_first: bool) -> list[str]:
    """For 55(b)(2): its siblings under 55(b) come first, then those under 55, and its own items last."""
    above = [label[:position].rstrip(". ") for position in range(1, len(label)) if label[position] == "("]
    if outermost_first:
        return [*above, label] if label else []
    return [*reversed(above), label] if label else []


def _under(base: str, citation: Citation) -> tuple[Place, ...]:
    return tuple(Place(base + as_items(p.label), p.last and base + as_items(p.last)) for p in citation.places)


def _numbered_paragraphs(citation: Citation, here: str, outline: Outline) -> tuple[Place, ...]:
    """ "paragraph 3" beside the row "2.5.Guidance.1", or the document's own paragraph 3, as in a judgment."""
    number = label_parts(citation.places[0].label)[:1]
    stem = here.rstrip(".").rpartition(".")[0]
    if (
        stem
        and label_parts(stem)[-1:]
        and label_parts(stem)[-1].isalpha()
        and outline.has(address_of(stem).number + number)
    ):
        return tuple(Place(f"{stem}.{p.label}", p.last and f"{stem}.{p.last}") for p in citation.places)
    found = outline.find(Address("", number))
    if citation.cue != Cue.WORD or not found or outline.sections[found[0]].kind == SectionKind.CONTAINER:
        return ()
    # Where provisions are numbered 4.2, "paragraph 3" is a paragraph of one of them and not chapter 3.
    chapters = outline.has((*number, "1")) and citation.own in ("", "above", "below", *_WHOLE_PROVISION)
    return () if chapters or address_of(outline.label(found[0])).noun not in ("", "paragraph") else citation.places
