"""Reads the chunks that the indexes point to."""

from dataclasses import dataclass
from uuid import UUID

from rag.models import Chunk, Entity, Section, Version
from rag.search import sql

_CHUNKS, _SECTIONS = Chunk._meta.db_table, Section._meta.db_table
_PASSAGES = f"""
    SELECT chunk.id, entity.id, entity.name, entity.kind, version.id, version.number, version.language,
        section.nearest_label, section.weight, chunk.page, chunk.start, chunk."end", chunk.raw_chunk,
        chunk.contextualized_chunk
    FROM {_CHUNKS} chunk
    JOIN {Entity._meta.db_table} entity ON entity.current_version_id = chunk.version_id
    JOIN {Version._meta.db_table} version ON version.id = chunk.version_id
    JOIN {_SECTIONS} section ON section.id = chunk.section_id
    WHERE chunk.id = ANY(%s::int8[])
"""


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` is `start:end` of the version's text."""

    chunk_id: int
    entity_id: UUID
    entity: str
    kind: str
    version_id: UUID
    version: int
    language: str
    section: str
    weight: str
    page: int | None
    start: int
    end: int
    text: str
    context: str

    @property
    def content(self) -> str:
        return f"{self.context}\n\n{self.text}" if self.context else self.text


def read_passages(chunk_ids: list[int]) -> dict[int, Passage]:
    """Of those chunks that are still in a current version."""
    return {row[0]: Passage(*row) for row in sql.fetch(_PASSAGES, [sql.array(chunk_ids)])} if chunk_ids else {}
