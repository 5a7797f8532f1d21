"""What the pipeline calls to make a version searchable, and to take an entity out of search."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import F, QuerySet

from rag.models import Chunk, Embedding, Entity, Project, VectorSpace, Version
from rag.search import hnsw, segments, vectors
from rag.work import checkpoint


def embed_version(version: Version) -> None:
    """The slow half of indexing, done outside any transaction. Search sees nothing of it yet."""
    project = Project.objects.get(pk=version.entity.project_id)
    try:
        embed_chunks(project, project.embedding_model, version.chunks.all(), checkpoint)
    except vectors.ModelReplaced:
        from rag.search.reindexing import catch_up  # which is built on this module

        catch_up(project)
        raise


def publish_version(version: Version) -> None:
    """Put this version in the place of its entity's former one. Search sees it when the transaction commits."""
    with transaction.atomic():
        project = lock_for_change(version.entity.project)
        # Nothing is missing, unless the model changed or a vector was pruned since `embed_version`.
        space = embed_chunks(project, project.embedding_model, version.chunks.all())
        segments.upgrade(project)
        segments.remove(project, version.entity_id)
        segments.add(version)
        version.chunks.exclude(indexed_hash=F("content_hash")).update(indexed_hash=F("content_hash"))
        if space:
            hnsw.request_if_due(space)


def withdraw_entity(entity: Entity) -> None:
    with transaction.atomic():
        project = lock_for_change(entity.project)
        segments.upgrade(project)
        segments.remove(project, entity.pk)
        Chunk.objects.filter(version__entity=entity).exclude(indexed_hash="").update(indexed_hash="")


def prune(project: Project) -> None:
    """Drop the vectors that no chunk uses."""
    chunks = Chunk.objects.filter(project=project).order_by()
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).filter(pk=project.pk).first()
        used = {content_hash for pair in chunks.values_list("content_hash", "indexed_hash") for content_hash in pair}
        stored = Embedding.objects.filter(space__project=project).values_list("pk", "content_hash")
        Embedding.objects.filter(pk__in=[pk for pk, content_hash in stored if content_hash not in used]).delete()


def embed_chunks(
    project: Project, model: str, chunks: QuerySet[Chunk], after_batch: Callable[[], None] = lambda: None
) -> VectorSpace | None:
    space = project.vector_spaces.filter(model=model).first()
    missing = vectors.missing_hashes(space, set(chunks.values_list("content_hash", flat=True)))
    if not missing:
        return space
    wanted = set(missing)
    rows = chunks.only("content_hash", "contextualized_chunk", "raw_chunk", "version_id")
    texts = {chunk.content_hash: chunk.get_content() for chunk in rows if chunk.content_hash in wanted}
    return vectors.embed_missing(project, model, texts, after_batch)


def lock_for_change(project: Project) -> Project:
    """Outdate what was cached of the project, and read it as it is now that no one else can change it."""
    project.content_changed()
    return Project.objects.get(pk=project.pk)
