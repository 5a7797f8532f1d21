"""The US Code of Federal Regulations: "§ 145.217(a)(2)(ii)", "14 CFR 43.9 and 43.11", "FAR 43.9"."""

import re
from collections.abc import Iterator
from itertools import groupby

from rag.references.citation import Citation, Name, Place
from rag.references.grammar import GAP, NUMBER_END, ListGrammar

_SIGN = re.compile(rf"§(?<!\d §)(?<!\d§)(?: ?§)?{GAP}?")  # Finnish puts the sign after its number
_CODE = re.compile(
    rf"\b(?:(?:\d{{1,2}}{GAP})?(?:CFR|C\.F\.R\.|(?P<statute>U\.?S\.?C\.?))|FARs?){GAP}"
    rf"(?:§{{1,2}}{GAP}?|(?i:sections?){GAP}|(?P<part>(?i:parts?){GAP}))?"
)
_PART_AND_SECTION = re.compile(r"\b(?i:part)[ -](?=\d{2,4}\.\d)")
_LIST = ListGrammar(re.compile(rf"\d{{1,5}}[a-z]?(?:\.\d{{1,5}}[a-zA-Z]?){{0,4}}(?:-\d{{1,2}}(?![\d.]))?{NUMBER_END}"))


def find(text: str) -> Iterator[Citation]:
    for sign in _SIGN.finditer(text):
        for citation in _LIST.after(sign, "section"):
            yield from _by_part(citation)
    for cue in _PART_AND_SECTION.finditer(text):
        for citation in _LIST.after(cue, "section"):
            yield from _by_part(citation)
    for code in _CODE.finditer(text):
        for citation in _LIST.after(code, "section"):
            citation.names = (Name(code[0].split("§")[0].strip(), before=True, certain=True),)
            if code["statute"]:
                yield citation
            elif "." in citation.places[0].label:
                yield from _by_part(citation)
            else:
                citation.noun = "part"
                citation.places = tuple(Place(f"Part {label}") for label in citation.labels)
                yield from _by_part(citation)


def _by_part(citation: Citation) -> Iterator[Citation]:
    """The part's number tells the document, so a list that spans two parts is two citations."""
    for part, places in groupby(citation.places, _part):
        yield Citation(citation.start, citation.end, tuple(places), citation.noun, names=citation.names, series=part)


def _part(place: Place) -> str:
    if place.label.startswith("Part "):
        return place.label.removeprefix("Part ")
    return place.label.partition(".")[0] if place.label.count(".") == 1 else ""
