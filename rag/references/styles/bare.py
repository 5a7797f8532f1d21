"""Numbers with no noun, in any language: "4.2.1", "(2.18)", "see 2.16.3", "1.8.4 mukaisesti"."""

import re
from collections.abc import Iterator

from rag.references.citation import Citation, Cue
from rag.references.grammar import DOTTED_NUMBER, ListGrammar

_START = re.compile(r"(?<![\w.,/:$€£+=<>≤≥±×#-])(?:[A-Z]\.?)?\d{1,3}[A-Z]?\.\d")
_LIST = ListGrammar(re.compile(DOTTED_NUMBER))
# Words that make the number a version, a caption, a sum, a time of day or some other quantity.
_OTHER_NUMBER = re.compile(
    r"(?:\b(?:versions?|ver|v|rev|revision|issue|edition|amendment|amdt|release|tables?|fig|figures?|diagrams?|forms?"
    r"|pages?|pp?|no|notes?|steps?|eur|usd|gbp|aed|chf|tls|ssl|http|pdf|than|least|most|exceeds?|exceeding|about|x"
    r"|approximately|max|min|(?:factor|ratio|value|rate|maximum|minimum|score|weight|multiplier) of|is|be|equals?"
    r"|(?:multiplied|divided) by|equal to|up to|klo|kello|versio\w{0,4}|muutos|painos|taulu\w{2,7}|kuva\w{0,3}"
    r"|lomak\w{1,6}|sivu\w{0,3}|noin|enintään|vähintään|pvm)[.:]?|[$€£=<>≤≥±×+/])\s{1,2}$",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"\b(?:see|see also|refer to|cf|ref|iaw|according to|in accordance with|(?:described|detailed|set out) in"
    r"|kts|ks|katso|vrt|tarkemmin)\.?\s$",
    re.IGNORECASE,
)
_FINNISH_POINTER = re.compile(r"(?::n)? (?:\w{1,20} )?muka(?:an|i\w{2,7})\b")
_FORM_NUMBER = re.compile(r"\d{1,3}\.\d{1,3}-\d{1,3}(?!\.?\d)")  # "3.1-3"; a short range has three levels or a noun
_ADDRESS = re.compile(r"\d{3}(?:\.\d{1,3}){3}")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2}")
_GOES_ON = re.compile(r" ?[a-zåäö]|[,;)]|\.(?: ?[\n\0]|$)")


def find(text: str) -> Iterator[Citation]:
    end = 0
    for number in _START.finditer(text):
        start = number.start()
        if start < end:
            continue
        places, end = _LIST.read(text, start)
        before = text[max(0, start - 30) : start]
        if not places or _OTHER_NUMBER.search(before) or _FORM_NUMBER.match(text, start) or _ADDRESS.match(text, start):
            continue
        # A number that opens a line or a cell is a heading or a value, unless a sentence goes on after it.
        opens_line = before.rstrip(" #>•-")[-1:] in ("\n", "\0", "|", "\t") or text.startswith("|", end)
        if opens_line and not _GOES_ON.match(text, end):
            continue
        in_brackets = before.endswith("(") and text.startswith(")", end)
        pointed_at = in_brackets or _POINTER.search(before) or _FINNISH_POINTER.match(text, end)
        hinted = pointed_at and not (in_brackets and _DATE.fullmatch(text, start, end))
        yield Citation(start, end, places, "section", Cue.HINT if hinted else Cue.NONE)
