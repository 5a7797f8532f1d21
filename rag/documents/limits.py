"""How large a document may be. Each limit is checked before the work that it guards."""

from rag.errors import TooLarge

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE  # all that is inside a DOCX or XLSX
MAX_PAGES = 5_000
MAX_ELEMENTS = 10_000_000  # lines, cells or tags, each of which takes memory however short it is
MAX_NESTING = 200  # of elements in HTML and Word files, and of values in JSON


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB. Split it into parts.")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLarge(f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB.")


def check_pages(pages: int) -> None:
    if pages > MAX_PAGES:
        raise TooLarge(f"The file has {pages:,} pages and the limit is {MAX_PAGES:,}. Split it into parts.")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> TooLarge:
    return TooLarge(f"The file's content is nested deeper than the limit of {MAX_NESTING} levels.")


def check_elements(count: int) -> None:
    if count > MAX_ELEMENTS:
        raise TooLarge(f"The file has more than the limit of {MAX_ELEMENTS:,} lines, cells or tags. Split it.")
