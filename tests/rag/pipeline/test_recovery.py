"""Real worker processes, really killed."""

import signal
import threading

import django_rq
import pytest
from django.db import connection

from fablecraft.services.catalogue import DATABASE
from fablecraft.services.keeper import recorded_server
from rag import entities, removal
from rag.models import Chunk, Embedding, Entity, Job, ModelReply
from rag.work.presence import workers_by_queue
from tests.processes import eventually, workers
from tests.rag.pipeline.documents import clauses
from tests.scripted_model import Reply

ONE_CALL_AT_A_TIME = {"RAG_CONTEXTUAL_RETRIEVAL": "true", "LLM_CONCURRENCY": "1"}


@pytest.fixture(autouse=True)
def committed(transactional_db):
    pass


def statuses():
    return dict(Entity.objects.values_list("name", "status"))


def idle():
    return not Job.objects.filter(status__in=Job.ACTIVE).exists()


def test_j1_a_worker_killed_at_chunk_3_of_10_finishes_and_pays_for_nothing_twice(
    monkeypatch, process_environment, project, model_server
):
    model_server.reply("Placed.", "Placed.", Reply(hang=True))
    model_server.respond(lambda request: "Placed.")
    entities.add_text(project, "stores", clauses(10))
    with workers(monkeypatch, process_environment | model_server.environment, **ONE_CALL_AT_A_TIME) as supervisor:
        eventually(lambda: len(model_server.requests) == 3 and ModelReply.objects.count() == 2)
        supervisor.children[0][1].kill()
        eventually(idle, meanwhile=supervisor.tend)
    assert statuses() == {"stores": "ready"}
    assert set(Chunk.objects.values_list("processing_status", "model_context")) == {("Completed", "Placed.")}
    assert len(model_server.requests) == 11  # ten, and the one that never finished


def test_j2_a_model_that_hangs_on_one_document_holds_up_no_other_and_can_be_cancelled(
    monkeypatch, process_environment, project, model_server
):
    hanging = threading.Event()
    model_server.respond(lambda r: (hanging.set() or Reply("Late.", hang=True)) if "zeppelins" in r.text else "Placed.")
    stuck = entities.add_text(project, "stuck", clauses(2, edited=1))
    for name in ("second", "third"):
        entities.add_text(project, name, clauses(2))
    with workers(monkeypatch, process_environment | model_server.environment, count=2, **ONE_CALL_AT_A_TIME):
        eventually(lambda: statuses() == {"stuck": "processing", "second": "ready", "third": "ready"})
        eventually(hanging.is_set)
        entities.cancel(stuck)
        assert (stuck.status, stuck.error, idle()) == ("failed", "Cancelled.", True)


def test_j3_workers_outlast_a_restart_of_postgresql_and_a_queue_that_loses_everything(
    monkeypatch, process_environment, project
):
    with workers(monkeypatch, process_environment) as supervisor:
        entities.add_text(project, "before", "The door sticks.")
        eventually(idle)
        worker = supervisor.children[0][1]
        worker.send_signal(signal.SIGSTOP)
        django_rq.get_queue("ingest").enqueue(print)  # for the pop that the worker has already asked for
        entities.add_text(project, "after", "The roof leaks.")
        django_rq.get_connection("ingest").flushall()
        connection.close()
        old = recorded_server(DATABASE)
        old.send_signal(DATABASE.stop_signal)
        eventually(lambda: recorded_server(DATABASE) not in (old, None) and DATABASE.is_ready())
        worker.send_signal(signal.SIGCONT)
        eventually(idle, meanwhile=supervisor.tend)
    assert statuses() == {"before": "ready", "after": "ready"}


def test_j4_a_document_that_kills_every_worker_fails_and_the_rest_go_on(
    monkeypatch, process_environment, project, settings
):
    handlers = ",".join(["tests.rag.pipeline.faulty_handlers.Poison", *settings.RAG_HANDLERS])
    poison = entities.add_text(project, "poison", "Harmless to look at.")
    entities.add_text(project, "sound", "The door sticks.")
    with workers(monkeypatch, process_environment, RAG_HANDLERS=handlers, JOB_MAX_ATTEMPTS="2") as supervisor:
        eventually(idle, meanwhile=supervisor.tend)
    poison.refresh_from_db()
    assert statuses() == {"poison": "failed", "sound": "ready"}
    assert "died on each of 2 attempts" in poison.error


def test_s5_a_document_deleted_during_ingestion_leaves_nothing(monkeypatch, process_environment, project):
    entity = entities.add_text(project, "stores", clauses(1500))
    with workers(monkeypatch, process_environment):
        eventually(Embedding.objects.exists)
        removal.delete(entity)
        entities.add_text(project, "next", "The door sticks.")
        eventually(idle)
    assert statuses() == {"next": "ready"}
    assert (Chunk.objects.count(), Embedding.objects.count()) == (1, 1)


def test_a_worker_that_is_told_to_stop_hands_its_job_back(monkeypatch, process_environment, project):
    entities.add_text(project, "stores", clauses(1500))
    with workers(monkeypatch, process_environment, JOB_LEASE_SECONDS="600"):
        eventually(lambda: Job.objects.filter(status="running").exists() and workers_by_queue()["ingest"] == 1)
    assert list(Job.objects.values_list("status", "attempts")) == [("pending", 0)]
    eventually(lambda: not workers_by_queue())
