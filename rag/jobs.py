"""The processor chain as background tasks. The subject of each is an entity's id."""

from rag.models import Entity, Project
from rag.pipeline.processor import RagProcessor, record_failure
from rag.search.indexing import prune
from rag.work import task


def _fail_newest(entity_id: str, message: str) -> None:
    if entity := Entity.objects.filter(pk=entity_id).first():
        record_failure(entity.latest_version, message)


def _fail_current(entity_id: str, message: str) -> None:
    entity = Entity.objects.filter(pk=entity_id).first()
    if entity and entity.current_version:
        record_failure(entity.current_version, message)


@task("ingest", on_failure=_fail_newest)
def process_entity(entity_id: str) -> None:
    entity = Entity.objects.filter(pk=entity_id).exclude(status=Entity.Status.ARCHIVED).first()
    if entity is None:
        return
    try:
        if RagProcessor().advance(entity.latest_version, "ingest"):
            graph_entity.submit(entity_id, entity.project)
    finally:
        # Deleted meanwhile: the batch that was being embedded has been stored since.
        if not Entity.objects.filter(pk=entity_id).exists():
            for project in Project.objects.filter(pk=entity.project_id):
                prune(project)


@task("graph", on_failure=_fail_current)
def graph_entity(entity_id: str) -> None:
    entity = Entity.objects.filter(pk=entity_id).first()
    if entity and entity.current_version:
        RagProcessor().advance(entity.current_version, "graph")
