"""Reads the chunks that the indexes point to."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from rag.models import Chunk, Entity, Section, Version
from rag.search import sql

Span = tuple[UUID, int, int]  # a version, and a start and an end in its text

_CHUNKS, _SECTIONS = Chunk._meta.db_table, Section._meta.db_table
_PASSAGES = f"""
    SELECT chunk.id, entity.id, entity.name, entity.kind, version.id, version.number, version.language,
        section.nearest_label, section.weight, chunk.page, chunk.start, chunk."end", chunk.raw_chunk,
        chunk.contextualized_chunk
    FROM {_CHUNKS} chunk
    JOIN {Entity._meta.db_table} entity ON entity.current_version_id = chunk.version_id
    JOIN {Version._meta.db_table} version ON version.id = chunk.version_id
    JOIN {_SECTIONS} section ON section.id = chunk.section_id
    WHERE chunk.id = ANY(%b::int8[])
"""
_OVERLAPPING = f"""
    SELECT span.number, array_agg(chunk.id ORDER BY chunk."order")
    FROM unnest(%s::uuid[], %s::int4[], %s::int4[]) WITH ORDINALITY AS span (version_id, start, "end", number)
    JOIN {_CHUNKS} chunk
        ON chunk.version_id = span.version_id AND chunk.start < span."end" AND chunk."end" > span.start
    GROUP BY span.number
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
    return {row[0]: Passage(*row) for row in sql.fetch(_PASSAGES, [chunk_ids])} if chunk_ids else {}


def chunks_of(sections: Sequence[Section]) -> list[list[int]]:
    """For each section, the ids of the chunks that hold any of its text or its children's, in order."""
    return chunks_in([span_of(section) for section in sections])


def span_of(section: Section) -> Span:
    return section.version_id, section.start, section.subtree_end


def chunks_in(spans: Sequence[Span]) -> list[list[int]]:
    found = dict(sql.fetch(_OVERLAPPING, [list(column) for column in zip(*spans, strict=True)])) if spans else {}
    return [found.get(number, []) for number in range(1, len(spans) + 1)]
