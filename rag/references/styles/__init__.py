"""One module a citation style. Each has `find(text)`, which yields the citations of its style in cleaned text."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from functools import cache

from rag.references.citation import Citation

Style = Callable[[str], Iterable[Citation]]


@cache
def all_styles() -> dict[str, Style]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return {name: importlib.import_module(f"{__name__}.{name}").find for name in names}
