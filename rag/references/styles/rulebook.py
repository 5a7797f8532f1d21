"""Rulebooks: "Rule 1.2.1(1)", "Rules 3.8.2 to 3.8.9", "regulation 7", "COBS 4.2.1R(2)(b)"."""

import re
from collections.abc import Iterator

from rag.references.citation import Citation
from rag.references.grammar import DOTTED_NUMBER, GAP, NUMBER, NUMBER_END, ListGrammar, cue_pattern

# The letter that marks a rule, guidance or an evidential provision is no part of its number.
_STATUS_LETTER = re.compile(r"(?<=\d)[RGE]$")
# "Regulations 2015" and "Regulation 2016/679" are names of documents.
_RULE = cue_pattern(r"(?:sub-?)?rules?|regulations?|reg\.", gap=rf"{GAP}(?!\d{{4}}\b)")
_NOT_A_BOOK = (
    "EUR|USD|GBP|AED|CHF|JPY|SEK|NOK|DKK|CAD|AUD|AMC|CFR|FAR|OSA|PART|RULE|REV|VER|VERSION|ISSUE|PAGE|TABLE|FIG|FIGURE|FORM|NOTE|TLS|SSL|HTTP|PDF|UTC|GMT"
    "|AND|OR|TO|IN|OF|SEE|PER|IAW|REF|MAX|MIN|KLO"
)
# A dash and a digit after two levels make a form's number: "MOE 3.1-3".
_BOOK = re.compile(rf"\b(?!(?:{_NOT_A_BOOK}) )[A-Z]{{2,6}} (?=[A-Z]?\d{{1,3}}[A-Z]?\.\d)(?!\d+\.\d+-\d+(?![.\d]))")

# A chapter has no dots to tell it from a model or a sum, so a preposition must lead to it: "in COBS 4".
_CHAPTER = re.compile(rf"\b(?:in|under|see|of|with) (?!(?:{_NOT_A_BOOK}) )[A-Z]{{3,5}} (?=[1-9]\d?[ ,.;)])")
# In Finnish "s. 21" is a page, so the name of an act must follow.
_ABBREVIATED_SECTION = re.compile(r"(?<![\w’'.])ss?(?:\. ?| )(?=\d)")
_OF_AN_ACT = re.compile(r" of (?:the )?[A-Z]")


def _without_status(number: str) -> str:
    return _STATUS_LETTER.sub("", number) if number.count(".") >= 2 else number


_RULES = ListGrammar(re.compile(NUMBER), _without_status)
_BOOK_RULES = ListGrammar(re.compile(DOTTED_NUMBER), _without_status)
_CHAPTERS = ListGrammar(re.compile(rf"\d{{1,2}}{NUMBER_END}(?!,\d)"))


def find(text: str) -> Iterator[Citation]:
    for cue in _RULE.finditer(text):
        yield from _RULES.after(cue, "rule")
    for book in _BOOK.finditer(text):
        places, end = _BOOK_RULES.read(text, book.end())
        if places:
            yield Citation(book.end(), end, places, "rule")  # the book is read as any name before a citation is
    for book in _CHAPTER.finditer(text):
        places, end = _CHAPTERS.read(text, book.end(), prefix="Chapter ")
        if places:
            yield Citation(book.end(), end, places, "chapter")
    for cue in _ABBREVIATED_SECTION.finditer(text):
        yield from (citation for citation in _RULES.after(cue, "section") if _OF_AN_ACT.match(text, citation.end))
