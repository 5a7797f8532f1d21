"""Word's automatic numbers. They are not stored with the text, so they are counted here as Word counts them."""

import re
from dataclasses import dataclass

from lxml.etree import _Element as Element

from rag.documents.formats.list_numbers import format_number
from rag.documents.formats.word_styles import Styles, W, number, switch, value

LEVELS = 9
PLACEHOLDER = re.compile(r"%([1-9])")
NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


@dataclass(frozen=True, slots=True)
class _Level:
    start: int
    format: str
    template: str
    style_id: str | None
    restart_after: int | None  # the deepest level that restarts this one; 0 for none, None for the usual
    legal: bool  # every part of the number is shown in digits


@dataclass(slots=True)
class _List:
    shared_id: str | None  # lists with one definition share their counters
    levels: dict[int, _Level]
    restarts: dict[int, int]  # applied the first time that this list uses the level


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self.styles = styles
        self.definitions = _by_id(root, "abstractNum", "abstractNumId")
        self.instances = _by_id(root, "num", "numId")
        self.lists: dict[str, _List] = {}
        self.counters: dict[str | None, dict[int, int]] = {}

    def advance(self, list_id: str, depth: int | None, style_id: str | None) -> tuple[str, int]:
        """Counts one paragraph, and returns its number as shown and its depth."""
        if list_id not in self.lists:
            self.lists[list_id] = self._list(list_id)
        current = self.lists[list_id]
        if depth is None:
            linked = (index for index, level in current.levels.items() if style_id and level.style_id == style_id)
            depth = next(linked, 0)
        if not (level := current.levels.get(depth)):
            return "", depth
        counters = self.counters.setdefault(current.shared_id, {})
        for index, other in current.levels.items():
            if index < depth:
                counters.setdefault(index, current.restarts.pop(index, other.start))
            elif index > depth and (other.restart_after is None or depth < other.restart_after):
                counters.pop(index, None)
        counters[depth] = current.restarts.pop(depth, counters.get(depth, level.start - 1) + 1)
        if level.format == "bullet":
            return "•", depth

        def shown(placeholder: re.Match[str]) -> str:
            index = int(placeholder[1]) - 1
            part = current.levels.get(index)
            if part is None or part.format in ("none", "bullet"):
                return ""
            style = "1" if level.legal else NUMBER_STYLES.get(part.format, "1")
            return format_number(counters.get(index, part.start), style)

        return PLACEHOLDER.sub(shown, level.template[:100]), depth

    def _list(self, list_id: str) -> _List:
        instance = self.instances.get(list_id)
        shared_id = value(instance, "abstractNumId")
        if link := value(self.definitions.get(shared_id), "numStyleLink"):
            shared_id = value(self.instances.get(self.styles.get(link).list_id), "abstractNumId")
        result = _List(shared_id, {}, {})
        if instance is None or shared_id not in self.definitions:
            return result
        levels = self.definitions[shared_id].findall(W + "lvl")
        for override in instance.findall(W + "lvlOverride"):
            levels += override.findall(W + "lvl")
            if (start := number(override, "startOverride")) is not None:
                result.restarts[_depth(override)] = start
        result.levels = {_depth(level): _level(level) for level in levels}
        return result


def _by_id(root: Element | None, tag: str, attribute: str) -> dict[str | None, Element]:
    return {} if root is None else {element.get(W + attribute, ""): element for element in root.findall(W + tag)}


def _depth(element: Element) -> int:
    text = element.get(W + "ilvl", "")
    return int(text) if len(text) == 1 and text.isdecimal() else LEVELS


def _level(element: Element) -> _Level:
    return _Level(
        start=number(element, "start") or 0,
        format=value(element, "numFmt") or "decimal",
        template=value(element, "lvlText") or "",
        style_id=value(element, "pStyle"),
        restart_after=number(element, "lvlRestart"),
        legal=bool(switch(element, "isLgl")),
    )
