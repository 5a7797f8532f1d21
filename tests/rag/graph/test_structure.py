import os
import subprocess
import sys

from asgiref.sync import async_to_sync

from rag import entities, projects, removal
from rag.corrections import correct_section
from rag.graph.building.clients import KeepOrder, OurEmbedder, OurLanguageModel, open_driver
from rag.graph.ids import group_id
from rag.inference.embedding import get_embedder
from rag.models import Chunk, GraphState, Job, Project
from rag.search import Query, QueryService
from tests.rag.graph.samples import ACROSS, INSIDE, MANUAL, RULES
from tests.rag.graph.view import GraphView


def test_each_chunk_becomes_an_episode_beside_sections_terms_and_references(ingest, graph):
    chunks = ingest("Harbour Rules", RULES).current_version.chunks.all()

    assert {chunk.processing_status for chunk in chunks} == {"Completed"}
    assert graph.episodes() == {chunk.knowledge_graph_node_id: chunk.get_content() for chunk in chunks}
    assert graph.names("Document") == ["Harbour Rules"]
    assert "Harbour Rules, 3 Storms" in graph.names("Section")
    assert graph.names("Term") == ["Pilot"]
    assert graph.facts("REFERS_TO") == [INSIDE]
    assert graph.facts("USES_TERM") == ["Harbour Rules, 3 Storms uses the term “Pilot”"]


def test_graphiti_reads_and_searches_what_was_written(ingest, project, graph):
    from graphiti_core import Graphiti
    from graphiti_core.nodes import EpisodicNode

    entity = ingest("Harbour Rules", RULES, description="By-laws of the port")
    chunk = entity.current_version.chunks.last()
    graphiti = Graphiti(
        graph_driver=open_driver(graph.store),
        llm_client=OurLanguageModel(None),
        embedder=OurEmbedder(lambda texts: get_embedder(project.embedding_model).embed_passages(texts).tolist()),
        cross_encoder=KeepOrder(),
    )

    async def read():
        episode = await EpisodicNode.get_by_uuid(graphiti.driver, chunk.knowledge_graph_node_id)
        edges = await graphiti.search("who is licensed to guide ships", group_ids=[group_id(project.pk)])
        await graphiti.close()
        return episode, edges

    episode, edges = async_to_sync(read)()

    assert (episode.content, episode.source.value) == (chunk.get_content(), "text")
    assert (episode.source_description, episode.valid_at) == ("By-laws of the port", entity.reference_time)
    assert edges[0].name == "DEFINES"
    assert os.environ["GRAPHITI_TELEMETRY_ENABLED"] == "false"


def test_the_web_process_need_not_import_graphiti():
    code = "import django, sys; django.setup(); import rag.api.urls, rag.graph.processor; print(*sys.modules)"
    assert "graphiti_core" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_a_document_is_searchable_before_the_graph_has_begun(project, run_jobs, graph):
    entities.add_text(project, "Harbour Rules", RULES)
    run_jobs("ingest")

    assert "gale" in QueryService(project).query(Query("gale forecast"))["results"][0]["chunk_text"]
    assert {chunk.processing_status for chunk in project.chunks.all()} == {"Pending"}
    assert graph.everything() == []


def test_a_reference_gains_its_edge_when_its_target_arrives_and_loses_it_when_that_goes(ingest, graph, run_jobs):
    ingest("Ferry Manual", MANUAL)
    alone = graph.everything()
    assert graph.facts("REFERS_TO") == []

    rules = ingest("Harbour Rules", RULES)
    together = graph.everything()
    assert graph.facts("REFERS_TO") == [ACROSS, INSIDE]

    removal.archive(rules)
    run_jobs()
    assert graph.everything() == alone

    entities.unarchive(rules)
    run_jobs()
    assert graph.everything() == together


def test_editing_one_clause_of_fifty_rewrites_only_that_clause(ingest, graph):
    text = "\n\n".join(f"## {n} Berth {n}\n\nBerth {n} takes ships of up to {n * 10} metres." for n in range(1, 51))
    ingest("Berths", text)
    written = "MATCH (n) WHERE NOT n:Ledger RETURN n.uuid + n.created_at AS x"
    before = set(graph.column(written))

    ingest("Berths", text.replace("up to 170 metres", "any length"))

    after = set(graph.column(written))
    assert len(after - before) == len(before - after) == 2  # its episode and its section
    assert "any length" in graph.words()
    assert "170 metres" not in graph.words()


def test_a_rename_and_a_corrected_label_reach_the_graph(ingest, graph, run_jobs):
    entity = ingest("Ferry Manual", MANUAL)

    entities.update_entity(entity, name="Handbook")
    correct_section(entity.current_version.sections.get(label="2"), label="7")
    run_jobs()

    assert {"Handbook, 1 Arrival", "Handbook, 7 Catering"} <= set(graph.names("Section"))
    assert graph.episodes() == {chunk.knowledge_graph_node_id: chunk.get_content() for chunk in Chunk.objects.all()}


def test_identical_chunks_and_awkward_characters_are_all_stored(ingest, graph):
    note = '## Note\n\nSay "stop" \\ $group }) `x` \' \\u0041 \\n ä 🚢\n\n'
    chunks = ingest('A "B" \\', note * 3, filename="notes.md").current_version.chunks.all()

    assert len(chunks) == 3
    assert graph.episodes() == {chunk.knowledge_graph_node_id: chunk.get_content() for chunk in chunks}


def test_the_mode_can_be_turned_off_and_on(ingest, project, graph, run_jobs):
    ingest("Harbour Rules", RULES)
    before = graph.everything()

    projects.update_project(project, graph_mode="off")
    run_jobs()
    assert graph.everything() == []
    assert set(project.chunks.values_list("processing_status", "knowledge_graph_node_id")) == {("Completed", None)}

    projects.update_project(project, graph_mode="structure")
    run_jobs()
    assert graph.everything() == before
    assert set(project.chunks.values_list("knowledge_graph_node_id", flat=True)) == set(graph.episodes())


def test_without_a_graph_server_chunks_complete_and_no_job_waits(ingest, project, settings):
    settings.GRAPH_URL = ""
    ingest("Harbour Rules", RULES)

    assert set(project.chunks.values_list("processing_status", "knowledge_graph_node_id")) == {("Completed", None)}
    assert not Job.objects.filter(queue="graph").exists()


def test_deleting_a_project_drops_its_graph_and_no_other(ingest, project, graph, run_jobs):
    other = Project.objects.create(name="other", graph_mode="structure")
    ingest("Harbour Rules", RULES)
    ingest("Harbour Rules", RULES, project=other)

    removal.delete_project(project)
    run_jobs()

    assert graph.store.read("MATCH (n) RETURN n.uuid") == []
    assert GraphView(other).facts("REFERS_TO") == [INSIDE]
    assert list(GraphState.objects.values_list("pk", flat=True)) == [other.pk]
