"""Which format a file is in: by what it holds where that is certain, and otherwise by its name."""

import re
from pathlib import Path

from rag.documents.formats.archive import open_archive
from rag.errors import UnreadableDocument

FORMATS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
BINARY_FORMATS = ("pdf", "docx", "xlsx")
HEAD_BYTES = 1024
HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
PICTURE = "The file is a picture. Save it as a PDF, which is read by text recognition."
UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "The file is protected by a password, or is in the old format of Word or Excel. "
    "Save it as DOCX or XLSX, without a password.",
    b"{\\rtf": "The file is in Rich Text Format. Save it as DOCX.",
    b"\x89PNG": PICTURE,
    b"\xff\xd8\xff": PICTURE,
    b"II*\x00": PICTURE,
    b"MM\x00*": PICTURE,
    b"\x1f\x8b": "The file is compressed. Unpack it first.",
}


def detect_format(path: Path, suffix: str) -> str:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    named = FORMATS.get(suffix, "text")
    if not head:
        raise UnreadableDocument("The file is empty.")
    if head.lstrip().startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in head):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return _archive_format(path, named)
    for signature, message in UNSUPPORTED.items():
        if head.startswith(signature):
            raise UnreadableDocument(message)
    if HTML.match(head):
        return "html"
    if named == "xlsx":
        return "csv"
    return "text" if named in BINARY_FORMATS else named


def _archive_format(path: Path, named: str) -> str:
    with open_archive(path, {"docx": "Word file", "xlsx": "Excel file"}.get(named, "archive")) as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
    if "word" in folders:
        return "docx"
    if "xl" in folders:
        return "xlsx"
    raise UnreadableDocument("The file is an archive, but not a Word or Excel file. Unpack it, or save it as PDF.")
