"""Amounts with their units, and whether one satisfies another: "three years" is "36 months" is "kolme vuotta"."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from compliance.checks.numerals import NUMERAL, read_numeral


class Bound(StrEnum):
    AT_LEAST = "at least"
    AT_MOST = "at most"
    EXACT = "exactly"


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float  # in the dimension's base unit
    dimension: str
    bound: Bound
    text: str
    start: int
    end: int
    recurring: bool = False  # "every 2 years", as opposed to "for 2 years"

    @property
    def is_adverb(self) -> bool:
        """ "Annually" and "every week" are whole phrases; "12 months" needs an "every"."""
        return bool(_FREQUENCY.fullmatch(self.text))


_YEAR = 365.25
_MONTH = _YEAR / 12
_UNITS = [
    (r"(?:working|business) days?|(?:työ|arki)päiv\w*", "working time", 1),
    (r"(?:flight|flying) hours?|lentotun[nt]\w*", "flight time", 1),
    (r"(?:kalenteri)?vuo(?:si|den|tta|deksi|dessa|teen|delta|tena)|years?|yrs?", "time", _YEAR),
    (r"(?:kalenteri)?kuukau\w+|kk|months?", "time", _MONTH),
    (r"viik(?:ko|on|koa|oksi|ossa|koon)|vko|weeks?", "time", 7),
    (r"(?:kalenteri)?päivä\w{0,3}|vuorokau\w+|vrk|pv|days?", "time", 1),
    (r"tun(?:ti|nin|tia|niksi|nissa|tiin)|hours?|hrs?|h", "time", 1 / 24),
    (r"minuut\w+|minutes?|mins?", "time", 1 / 1440),
    (r"sekun\w+|seconds?", "time", 1 / 86400),
    (r"%|per ?cent|prosent\w+", "share", 1),
    (r"kg|kilograms?|kilo(?:a|n|gramma\w*)?", "mass", 1),
    (r"tonnes?|tonni\w*", "mass", 1000),
    (r"grams?|gramma\w*", "mass", 0.001),
    (r"lbs?", "mass", 0.45359237),
    (r"km|kilomet(?:re|er)s?|kilometri\w*", "length", 1000),
    (r"mm|millimet(?:re|er)s?|millimetri\w*", "length", 0.001),
    (r"cm|centimet(?:re|er)s?|senttimetri\w*", "length", 0.01),
    (r"met(?:re|er)s?|metri\w*|m(?![./])", "length", 1),
    (r"ft|feet|foot", "length", 0.3048),
    (r"lit(?:re|er)s?|litra\w*", "volume", 1),
    (r"° ?c|degrees? (?:celsius|c)|astetta|asteen", "temperature", 1),
    (r"€|eur|euros?|euroa|euron", "euros", 1),
    (r"usd|dollars?", "dollars", 1),
    (r"lux", "illuminance", 1),
    (r"characters?|merkkiä|merkin", "characters", 1),
    (r"(?:persons?|people)|henkilöä|henkilön", "people", 1),
]
_UNIT = "|".join(pattern for pattern, _, _ in _UNITS)
_CURRENCIES = {"€": "euros", "eur": "euros", "$": "dollars", "usd": "dollars"}
# The look-behind keeps labels and dates out: "145.A.30 days", "1.8.2021".
_AMOUNT = re.compile(
    rf"(?<![\w.,/])(?P<minus>(?<!\S)[-−])?(?P<number>{NUMERAL})(?: ?\([\w -]{{1,25}}\))?\)?(?::n)?[ \u00a0-]?"
    rf"(?:(?:consecutive|calendar|full|clear|continuous|peräkkäi\w+) )?(?P<unit>{_UNIT})(?!\w)"
    rf"|(?<!\w)(?P<currency>€|\$|eur|usd) ?(?P<sum>{NUMERAL})",
    re.IGNORECASE,
)
_FREQUENCIES = [
    (r"twice (?:a|per|each|every) year|twice yearly|semi-?annual(?:ly)?|puolivuosittain|kahdesti vuodessa", _YEAR / 2),
    (r"biennial(?:ly)?|every (?:other|second) year|joka toinen vuosi", 2 * _YEAR),
    (r"annual(?:ly)?|yearly|(?:once (?:a|per)|every|each) (?:calendar )?year|vuosittai\w+|kerran vuodessa", _YEAR),
    (r"quarterly|(?:once (?:a|per)|every|each) quarter|neljännesvuosittain", _YEAR / 4),
    (r"monthly|(?:once (?:a|per)|every|each) (?:calendar )?month|kuukausittai\w+|kerran kuu(?:kaude)?ssa", _MONTH),
    (r"weekly|(?:once (?:a|per)|every|each) week|viikoittai\w+|kerran viikossa", 7),
    (r"daily|(?:once (?:a|per)|every|each) day|päivittäin|kerran päivässä", 1),
]
_FREQUENCY = re.compile("|".join(rf"\b({pattern})\b" for pattern, _ in _FREQUENCIES), re.IGNORECASE)
# One of a unit needs no numeral: "for a year", "vuoden ajan".
_ONE = re.compile(
    r"(?:(?<=\bfor )|(?<=\bwithin )|(?<=\bleast )|(?<=\bthan ))an? (?P<unit>year|month|week|day|hour)\b"
    r"|\b(?P<yksikko>vuoden|kuukauden|viikon|vuorokauden|tunnin)(?= (?:ajan|välein|kuluessa|sisällä)\b)",
    re.IGNORECASE,
)

_NEAR = r"(?: \w+){0,3} $"
_RECURRING_BEFORE = re.compile(r"\b(?:every|each|intervals? (?:\w+ ){0,3}\w+|joka) $")
_RECURRING_AFTER = re.compile(r" (?:intervals?|välein)\b")
_AT_MOST_BEFORE = re.compile(
    r"\b(?:within|at most|up to|maximum|max\.?|(?:not?|never) (?:\w+ ){0,2}(?:more|later|longer|greater|higher) than"
    r"|not (?:\w+ ){0,2}exceed(?:ing)?|(?:less|fewer) than|below|enintään|korkeintaan|viimeistään|alle)" + _NEAR
)
_AT_LEAST_BEFORE = re.compile(
    r"\b(?:at least|minimum|min\.?|(?:not?|never) (?:\w+ ){0,2}(?:less|fewer|earlier|shorter|lower) than"
    r"|more than|above|over|vähintään|ainakin|yli)" + _NEAR
)
_AT_MOST_AFTER = re.compile(r" (?:or (?:less|fewer|below)|at the latest|at most|kuluessa|sisällä)\b")
_AT_LEAST_AFTER = re.compile(r" (?:or (?:more|longer|above)|at least)\b")
_KEEPING = re.compile(r"\b(?:retain\w*|retention|ke(?:ep|pt)\w*|preserve\w*|archive\w*|stored?|säily\w+|arkisto\w+)\b")
_VALIDITY = re.compile(r"\b(?:valid(?:ity)?|expires?|voimassa)\b")


def find_quantities(text: str) -> list[Quantity]:
    """In the order of the text, whose white space must be single spaces."""
    found = [quantity for match in _AMOUNT.finditer(text) if (quantity := _amount(text, match))]
    for match in _ONE.finditer(text):
        if not any(other.start <= match.start() < other.end for other in found):
            found.append(_quantity(text, match, *_unit(match["unit"] or match["yksikko"])))
    for match in _FREQUENCY.finditer(text):
        days = next(days for group, (_, days) in zip(match.groups(), _FREQUENCIES, strict=True) if group)
        found.append(Quantity(days, "time", Bound.AT_MOST, match[0], *match.span(), recurring=True))
    return sorted(found, key=lambda quantity: quantity.start)


def _amount(text: str, match: re.Match[str]) -> Quantity | None:
    number = read_numeral(match["number"] or match["sum"])
    if number is None:
        return None
    dimension, size = (_CURRENCIES[match["currency"].lower()], 1.0) if match["currency"] else _unit(match["unit"])
    sign = -1 if match["minus"] and dimension == "temperature" else 1
    return _quantity(text, match, dimension, sign * number * size)


def _unit(word: str) -> tuple[str, float]:
    return next((name, size) for pattern, name, size in _UNITS if re.fullmatch(pattern, word, re.IGNORECASE))


def _quantity(text: str, match: re.Match[str], dimension: str, value: float) -> Quantity:
    before, after = text[max(0, match.start() - 200) : match.start()].lower(), text[match.end() :][:30].lower()
    recurring = dimension == "time" and bool(_RECURRING_BEFORE.search(before) or _RECURRING_AFTER.match(after))
    bound = Bound.AT_MOST if recurring else _bound(before, after, dimension)
    return Quantity(value, dimension, bound, match[0], *match.span(), recurring=recurring)


def _bound(before: str, after: str, dimension: str) -> Bound:
    most, least = _AT_MOST_BEFORE.search(before), _AT_LEAST_BEFORE.search(before)
    if most and least:  # "not less than" holds "less than": the longer phrase is the one meant
        return Bound.AT_MOST if most.start() < least.start() else Bound.AT_LEAST
    if most or _AT_MOST_AFTER.match(after):
        return Bound.AT_MOST
    if least or _AT_LEAST_AFTER.match(after) or (dimension == "time" and _KEEPING.search(before)):
        return Bound.AT_LEAST
    return Bound.AT_MOST if dimension == "time" and _VALIDITY.search(before) else Bound.EXACT


def comparable(required: Quantity, stated: Quantity) -> bool:
    """Whether both can measure the same thing. A deadline is not a retention period, nor is either an interval."""
    if {required.dimension, stated.dimension} == {"time", "working time"}:
        # Working days last at least as long as days, so they can be seen to miss a deadline, and nothing else.
        return stated.dimension == "working time" and required.bound is Bound.AT_MOST and stated.value > required.value
    if required.dimension != stated.dimension:
        return False
    if Bound.EXACT in (required.bound, stated.bound):
        return True
    return required.bound is stated.bound and required.recurring == stated.recurring


def equal(first: Quantity, second: Quantity) -> bool:
    """Months and years have no fixed number of days: 30 days is a month, and 365 a year."""
    if first.dimension != second.dimension:
        return False
    shorter, longer = sorted((first.value, second.value))
    in_months = first.dimension == "time" and any(_whole(value / _MONTH) for value in (shorter, longer))
    return math.isclose(shorter, longer, rel_tol=0.015 if in_months and longer < 100 else 0.001 if in_months else 1e-9)


def _whole(value: float) -> bool:
    return math.isclose(value, round(value))


def satisfies(required: Quantity, stated: Quantity) -> bool:
    """Keeping records for longer than asked, or reporting sooner, satisfies the rule."""
    if equal(required, stated):
        return True
    if required.dimension != stated.dimension or required.bound is Bound.EXACT:
        return False
    return (stated.value > required.value) == (required.bound is Bound.AT_LEAST)
