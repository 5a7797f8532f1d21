"""Numbers as they are written: in digits, in English words, and in Finnish words in any common case."""

import re

_ENGLISH_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: value for value, word in enumerate(_ENGLISH_ONES.split(), 1)} | {
    word: 10 * value for value, word in enumerate(_ENGLISH_TENS.split(), 2)
}
_ENGLISH_SCALES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
_ENGLISH_WORD = "|".join(sorted([*_ENGLISH, *_ENGLISH_SCALES], key=len, reverse=True))

_CASE = "(?:n|ksi|ss[aä]|st[aä]|ll[aäe]|lt[aä]|[aä])"
_FINNISH = {
    1: rf"yksi|yhtä|yhteen|yhde{_CASE}",
    2: rf"kaksi|kahta|kahteen|kahde{_CASE}",
    3: rf"kolmeen|kolme{_CASE}?",
    4: rf"neljään|neljä{_CASE}?",
    5: rf"viisi|viittä|viiteen|viide{_CASE}",
    6: rf"kuusi|kuutta|kuuteen|kuude{_CASE}",
    7: rf"seitsemään|seitsemä{_CASE}",
    8: rf"kahdeksaan|kahdeksa{_CASE}",
    9: rf"yhdeksään|yhdeksä{_CASE}",
}
_FINNISH_ONE = "|".join(_FINNISH[value] for value in sorted(_FINNISH, reverse=True))
_FINNISH_NUMBER = (
    rf"(?:(?P<hundreds>{_FINNISH_ONE})?(?P<hundred>sataa?|sada{_CASE}))?"
    rf"(?:(?P<tens>{_FINNISH_ONE})?(?P<ten>kymmentä|kymmeneen|kymmene{_CASE}))?"
    rf"(?P<ones>{_FINNISH_ONE})?(?P<teen>toista)?"
)

# "1,000" and "5 700" are thousands; "1,5" is a Finnish decimal.
_GROUPED = r"[1-9]\d{0,2}(?:[, \u00a0\u202f]\d{3})+(?!\d)(?:\.\d+)?"
NUMERAL = (
    rf"(?:{_GROUPED}|\d{{1,12}}(?:[.,]\d{{1,6}})?"
    rf"|(?:{_ENGLISH_WORD})(?:(?:[- ]|(?<=hundred) and )(?:{_ENGLISH_WORD})){{0,6}}\b"
    r"|half an?\b|puol(?:i|en|itoista|entoista)\b"
    r"|(?:yks|yh[dt]|kaks|kah[dt]|kolm|nelj|vii[sdt]|kuu[sdt]|seits|kymmen|sa[td]a)[a-zäö]{0,40}\b)"
)


def read_numeral(text: str) -> float | None:
    """The value of something that matched NUMERAL, or None for a word that only begins like a number."""
    text = text.lower()
    if re.fullmatch(_GROUPED, text):
        return float(re.sub(r"[^\d.]", "", text))
    if text[0].isdigit():
        return float(text.replace(",", "."))
    if text.startswith(("half", "puol")):
        return 1.5 if text.endswith("toista") else 0.5
    words = [word for word in re.split("[- ]", text) if word != "and"]
    if all(word in _ENGLISH or word in _ENGLISH_SCALES for word in words):
        return _english(words)
    return _finnish(text)


def _english(words: list[str]) -> float:
    total = group = 0
    for word in words:
        if word in _ENGLISH:
            group += _ENGLISH[word]
        elif word == "hundred":
            group = (group or 1) * 100
        else:
            total, group = total + (group or 1) * _ENGLISH_SCALES[word], 0
    return total + group


def _finnish(word: str) -> float | None:
    parts = re.fullmatch(_FINNISH_NUMBER, word)
    if parts is None:
        return None

    def digit(name: str) -> int:
        return next((value for value, forms in _FINNISH.items() if re.fullmatch(forms, parts[name] or "")), 0)

    hundreds = 100 * (digit("hundreds") or 1) if parts["hundred"] else 0
    tens = 10 * (digit("tens") or 1) if parts["ten"] or parts["teen"] else 0
    return hundreds + tens + digit("ones")
