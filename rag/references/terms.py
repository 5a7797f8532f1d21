"""Defined terms: where a document says what a word means, and where that word is then used."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rag.references.clean import clean

MAX_DEFINITION_LENGTH = 1500
MAX_TERM_WORDS = 8

_VERB = re.compile(
    r"\b(?:means|shall mean|(?:has|have|shall have) the (?:same )?meanings?|is defined as|refers to|includes|tarkoittaa"
    r"|tarkoitetaan)\b",
    re.IGNORECASE,
)
_QUOTED = r"[‘“\"'”](?P<term>[^\W\d_][^‘’“”\"\n]{0,70})[’”\"']"
_QUOTED_SUBJECT = re.compile(
    rf"{_QUOTED}(?: \([^()\n]{{1,40}}\))?(?:,? (?:of|in relation to|for) [^\n.;‘“\"]{{1,50}})?[,:]?\s{{1,3}}$"
)
# With no quotation marks, a term must open its line or cell, after the marker of an item at most.
_PLAIN_SUBJECT = re.compile(
    r"(?:\n|\|)[ \t•-]{0,4}(?:\(?\w{1,4}[.)][ \t]{1,2})?"
    r"(?P<term>[A-ZÅÄÖ][\w’'/-]{0,30}(?: [\w’'/&-]{1,30}){0,5})(?: \([^()\n]{1,40}\))?(?:[:,]?[ \t]{1,3}| ?\| ?|\n)$"
)
_NOT_A_TERM = re.compile(
    r"(?:this|that|these|it|which|the|an?|any|such|by|in|for|if|where|when|other|all|no|tämä|se)\b"
    r"|.*\b(?:by|of|the|an?|this|that|which|other|any|acceptable|alternative|as|and|or|also|is|are|such|to)$",
    re.IGNORECASE,
)
_MEANS_AS_NOUN = re.compile(r"\s(?:of|that|for|by|to)\b")
# 'Example Ltd (the "Supplier")'
_NICKNAME = re.compile(
    rf"\((?:(?:hereinafter|together|collectively|each|jäljempänä)[a-z ,]{{0,25}})?(?:the |an? )?{_QUOTED}\)"
)
_END = re.compile(r"[.;](?=[ \t]{0,2}(?:\n(?!\s{0,3}\(?(?:[a-z]|[ivx]{1,4})[.)]\s)|$))|\|[ \t]{0,2}\n|\n#")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Definition:
    term: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Use:
    term: str
    start: int
    end: int


def find_definitions(text: str) -> list[Definition]:
    """Each term once, at its first definition. The span runs from the term to the end of what it means."""
    cleaned = clean(text)
    spans = sorted([*_stated(cleaned.text), *_nicknames(cleaned.text)], key=lambda found: found.start)
    found: dict[str, Definition] = {}
    for definition, following in zip(spans, [*spans[1:], None], strict=False):
        end = following.start if following and definition.start < following.start < definition.end else definition.end
        if (
            following
            and cleaned.text[following.start - 1] != "\n"
            and following.start > cleaned.text.rfind("\n", definition.start, end) + 8
        ):
            end = definition.end
        end = definition.start + len(cleaned.text[definition.start : end].rstrip())
        found.setdefault(
            term_key(definition.term), Definition(definition.term, *cleaned.source_span(definition.start, end))
        )
    return list(found.values())


def _stated(text: str) -> Iterator[Definition]:
    for verb in _VERB.finditer(text):
        floor = max(0, verb.start() - 180)
        lead = ("" if floor else "\n") + text[floor : verb.start()]
        subject = _QUOTED_SUBJECT.search(lead)
        start = subject.start() if subject else 0
        if (
            subject is None
            and verb[0].lower() not in ("includes", "refers to")
            and not _MEANS_AS_NOUN.match(text, verb.end())
        ):
            subject = _PLAIN_SUBJECT.search(lead)
            if subject is None or _NOT_A_TERM.match(subject["term"]):
                continue
            start = subject.start("term")
        if subject and len(subject["term"].split()) <= MAX_TERM_WORDS:
            limit = min(len(text), verb.end() + MAX_DEFINITION_LENGTH)
            end = _END.search(text, verb.end(), limit)
            yield Definition(subject["term"].strip(" ,"), verb.start() - len(lead) + start, end.end() if end else limit)


def _nicknames(text: str) -> Iterator[Definition]:
    for nickname in _NICKNAME.finditer(text):
        if nickname["term"][0].isupper() or nickname["term"].startswith("the "):
            floor = max(0, nickname.start() - 300)
            start = max(text.rfind("\n\n", floor, nickname.start()), text.rfind(". ", floor, nickname.start()))
            start = start + 2 if start >= 0 else text.find(" ", floor, nickname.start()) + 1 if floor else 0
            yield Definition(nickname["term"].removeprefix("the ").strip(" ,."), max(start, floor), nickname.end())


def _singular(word: str) -> str:
    word = word.lower()
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word


def term_key(term: str) -> str:
    """What a term has in common with its plural and its other cases."""
    return " ".join(_singular(word) for word in _WORD.findall(term))


class Glossary:
    """Finds the uses of a set of terms in one pass, the longest term first."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = {key: term for term in terms if (key := term_key(term))}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for key in self._terms:
            self._lengths[key.partition(" ")[0]].add(key.count(" ") + 1)

    def uses(self, text: str) -> list[Use]:
        words = list(_WORD.finditer(text))
        keys = [_singular(word[0]) for word in words]
        found: list[Use] = []
        for n, word in enumerate(words):
            if keys[n] not in self._lengths or (found and word.start() < found[-1].end):
                continue
            for length in sorted(self._lengths[keys[n]], reverse=True):
                term = self._terms.get(" ".join(keys[n : n + length])) if n + length <= len(words) else None
                if term and _cased_like(term, written := text[word.start() : words[n + length - 1].end()]):
                    found.append(Use(term, word.start(), word.start() + len(written)))
                    break
        return found


def _cased_like(term: str, written: str) -> bool:
    """ "Client" is the defined term and "client" the everyday word. A glossary that only opens with a capital is lax."""
    if term.isupper():
        return written.rstrip("s").isupper() or len(term) > 6
    words = term.split()
    title_case = term[0].isupper() and (len(words) == 1 or words[-1][0].isupper())
    return written[0].isupper() or not title_case
