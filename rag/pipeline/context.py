from collections.abc import Sequence

from django.db import connection

from rag.documents import heading_path, lead_in
from rag.documents.structure import Document
from rag.models import Chunk, Version
from rag.models.chunk import text_hash
from rag.pipeline.handler import Handler


class ContextProcessor(Handler):
    """Writes each chunk's context: the document's title, the heading path, and the lead-in of its list."""

    stage = "adding context"

    def applies(self, version: Version) -> bool:
        return version.chunks.filter(context_key="").exists()

    def process(self, version: Version) -> None:
        document = version.as_document()
        orders = dict(version.sections.values_list("id", "order"))
        chunks = list(version.chunks.filter(context_key=""))
        for chunk in chunks:
            _place(chunk, document, orders[chunk.section_id], version.title or version.entity.name)
        _save(chunks)


def _place(chunk: Chunk, document: Document, section: int, title: str) -> None:
    path = heading_path(document, section)
    lines = [" > ".join(dict.fromkeys([title, *path])), lead_in(document, section)]
    chunk.contextualized_chunk = "\n".join(filter(None, lines))
    chunk.context_key = text_hash("\n".join([*path, chunk.raw_chunk]))


def _save(chunks: Sequence[Chunk]) -> None:
    """In one statement: `bulk_update` takes seconds to build its own for a long document."""
    rows = [(c.pk, c.contextualized_chunk, c.model_context, c.context_key, text_hash(c.get_content())) for c in chunks]
    if not rows:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE rag_chunk AS chunk
               SET contextualized_chunk = new.context, model_context = new.model_context,
                   context_key = new.context_key, content_hash = new.content_hash
               FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::text[], %s::text[])
                    AS new (id, context, model_context, context_key, content_hash)
               WHERE chunk.id = new.id""",
            [list(column) for column in zip(*rows, strict=True)],
        )
