from typing import IO, Any

from django.conf import settings
from rest_framework import exceptions, parsers

from rag.errors import TooLarge


class JSONParser(parsers.JSONParser):
    """Holds JSON to the limit that Django sets for forms, which DRF's own parser does not."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(parser_context["request"].META.get("CONTENT_LENGTH") or 0) > limit:
            raise TooLarge(f"A JSON request may be {limit // 2**20} MB at most. Upload longer text as a file.")
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise exceptions.ParseError("The JSON is nested too deeply.") from error
