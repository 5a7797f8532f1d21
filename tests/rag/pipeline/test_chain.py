import pytest
from django.core.exceptions import ImproperlyConfigured

from rag import entities
from rag.errors import FableCraftError, UnreadableDocument
from rag.models import Chunk, Job
from rag.pipeline import ChunkerProcessor, ContextProcessor, Handler, IndexProcessor, RagProcessor, RawProcessor
from tests.rag.pipeline.documents import RULES, clauses


def handlers_that_run(entity):
    ran = []
    for handler in (RawProcessor(), ChunkerProcessor(), ContextProcessor(), IndexProcessor()):
        version = entity.latest_version
        if handler.applies(version):
            handler.process(version)
            ran.append(type(handler))
    return ran


def test_every_handler_runs_on_a_new_long_document_and_none_runs_again(project):
    entity = entities.add_text(project, "rules", RULES)
    assert handlers_that_run(entity) == [RawProcessor, ChunkerProcessor, ContextProcessor, IndexProcessor]
    assert handlers_that_run(entity) == []


def test_a_short_text_becomes_one_raw_chunk(project):
    entity = entities.add_text(project, "note", "The hangar door sticks in winter.")
    assert handlers_that_run(entity) == [RawProcessor, ContextProcessor, IndexProcessor]
    assert [chunk.raw_chunk.strip() for chunk in project.chunks.all()] == ["The hangar door sticks in winter."]


def test_a_worker_takes_a_document_to_ready(ingest):
    entity = ingest("rules", RULES)
    version = entity.current_version
    chunks = list(version.chunks.all())
    assert (entity.status, entity.stage, entity.error, version.language) == ("ready", "", "", "en")
    assert "".join(chunk.raw_chunk for chunk in chunks) == version.text
    assert all(chunk.raw_chunk == version.text[chunk.start : chunk.end] for chunk in chunks)
    assert {(chunk.processing_status, chunk.knowledge_graph_node_id) for chunk in chunks} == {("Completed", None)}
    assert [reference.targets[0]["label"] for reference in version.references.all()] == ["2.1"]


def test_context_holds_the_title_the_heading_path_and_the_lead_in(ingest):
    chunk = ingest("rules", RULES).current_version.chunks.get(section__label="1.1(b)")
    assert chunk.contextualized_chunk == (
        "Hangar rules > 1 Records > 1.1 Keeping records\nThe organisation shall keep:"
    )
    assert chunk.get_content() == f"{chunk.contextualized_chunk}\n\n{chunk.raw_chunk}"


def test_a_blank_file_fails_at_once_with_its_cause(ingest):
    entity = ingest("blank", " \n")
    assert (entity.status, entity.current_version) == ("failed", None)
    assert "text" in entity.error or "empty" in entity.error
    assert Job.objects.get().attempts == 1


def test_add_raises_and_records_a_failure(project):
    entity = entities.add_text(project, "blank", " ")
    with pytest.raises(UnreadableDocument):
        RagProcessor().add(entity)
    entity.refresh_from_db()
    assert entity.status == "failed"


class Stamper(Handler):
    """Completes chunks one by one, until its ink runs out."""

    def __init__(self, ink):
        self.ink, self.stamped = ink, []

    def applies(self, version):
        return version.chunks.unfinished().exists()

    def process(self, version):
        for chunk in version.chunks.unfinished():
            if len(self.stamped) == self.ink:
                raise FableCraftError("Out of ink.")
            self.stamped.append(chunk.order)
            Chunk.objects.filter(pk=chunk.pk).mark_completed()


def test_adding_again_resets_failed_chunks_and_skips_completed_ones(project):
    entity = entities.add_text(project, "stores", clauses(5))
    with pytest.raises(FableCraftError):
        RagProcessor([*RagProcessor().handlers, Stamper(ink=2)]).add(entity)
    entity.refresh_from_db()
    assert (entity.status, entity.error) == ("ready", "3 of 5 chunks failed: Out of ink.")
    assert list(project.chunks.values_list("processing_status", "last_error")) == [
        *[("Completed", "")] * 2,
        *[("Failed", "Out of ink.")] * 3,
    ]

    RagProcessor([*RagProcessor().handlers, stamper := Stamper(ink=9)]).add(entity)
    entity.refresh_from_db()
    assert (stamper.stamped, entity.error) == ([2, 3, 4], "")
    assert set(project.chunks.values_list("processing_status", "last_error")) == {("Completed", "")}


class Describer(Handler):
    """The example in docs/pipeline.md."""

    stage = "describing"

    def applies(self, version):
        return not version.entity.description

    def process(self, version):
        entities.update_entity(version.entity, description=version.text[:200])


def test_a_handler_of_ones_own_joins_through_settings(ingest, settings):
    settings.RAG_HANDLERS = [*settings.RAG_HANDLERS, f"{__name__}.Describer"]
    assert ingest("note", "The door sticks.").description.strip() == "The door sticks."


@pytest.mark.parametrize("path", ["no.such.Handler", "collections.Counter"])
def test_a_wrong_handler_is_named(settings, path):
    settings.RAG_HANDLERS = [path]
    with pytest.raises(ImproperlyConfigured, match=path):
        RagProcessor()
