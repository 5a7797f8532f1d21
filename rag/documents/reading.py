"""From a file to a document: choose the reader by what the file holds, then by its name."""

from collections.abc import Callable
from pathlib import Path

from rag.documents import limits
from rag.documents.characters import tidy_line
from rag.documents.formats.delimited import read_delimited
from rag.documents.formats.json_values import read_json
from rag.documents.formats.markdown import read_markdown
from rag.documents.formats.plain import read_plain
from rag.documents.formats.workbook import read_workbook
from rag.documents.language import detect_language
from rag.documents.lines import Draft
from rag.documents.outline.rows import ClauseTable, outline_rows
from rag.documents.outline.tree import outline_lines
from rag.documents.structure import Document
from rag.errors import UnreadableDocument

# Raise this whenever the same bytes would give another text or outline.
READER_REVISION = 1

READERS: dict[str, Callable[[Path], Draft | ClauseTable]] = {
    "text": read_plain,
    "markdown": read_markdown,
    "csv": read_delimited,
    "tsv": read_delimited,
    "xlsx": read_workbook,
    "json": read_json,
    "jsonl": read_json,
}
FORMATS = {f".{name}": name for name in READERS} | {".txt": "text", ".md": "markdown", ".ndjson": "jsonl"}
SUFFIXES = frozenset(FORMATS)


def read_document(path: Path, filename: str | None = None) -> Document:
    """Read and outline a file. `filename` gives the suffix when the path has none."""
    limits.check_size(path.stat().st_size)
    format_name = FORMATS.get(path.suffix.lower()) or FORMATS.get(Path(filename or "").suffix.lower(), "text")
    content = READERS[format_name](path)
    document = outline_rows(content) if isinstance(content, ClauseTable) else outline_lines(content)
    if not any(map(str.isalnum, document.text)):
        raise UnreadableDocument("The file holds no text.")
    document.format = format_name
    document.title = tidy_line(document.title)
    document.language = detect_language(document.text)
    return document
