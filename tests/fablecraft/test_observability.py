import json
import logging

import pytest

from fablecraft.operations.logs import Formatter, redact
from rag.work import task


@pytest.mark.parametrize(
    "line",
    [
        "Authorization: Bearer SECRET",
        "key fck_SECRETSECRETSECRETSECRET refused",
        "postgresql://fablecraft:SECRET@db/x",
        "redis://:SECRET@queue",
        "the provider refused my-SECRET-key",
    ],
)
def test_secrets_stay_out_of_logs(monkeypatch, line):
    monkeypatch.setenv("LLM_API_KEY", "my-SECRET-key")
    assert "SECRET" not in redact(line)


@task("ingest")
def complain(subject):
    logging.getLogger("rag").warning("Something about %s", subject)


def test_log_lines_carry_the_ids_of_their_job_and_request(caplog, client, run_jobs):
    caplog.handler.setFormatter(Formatter(as_json=True))
    job = complain.submit("doors")
    run_jobs()
    reply = client.get("/api/v1/projects")
    lines = [json.loads(line) for line in caplog.text.splitlines()]
    assert (lines[0]["message"], lines[0]["job_id"]) == ("Something about doors", str(job.pk))
    assert lines[-1]["request_id"] == reply["X-Request-ID"]


def test_metrics_need_their_token_and_count_work_and_requests(client, ingest, settings):
    assert client.get("/metrics").status_code == 404
    settings.METRICS_TOKEN = "scraper"
    assert client.get("/metrics").status_code == 401
    ingest("note", "The door sticks.")
    text = client.get("/metrics", headers={"Authorization": "Bearer scraper"}).text
    assert 'fablecraft_entities{status="ready"} 1.0' in text
    assert 'fablecraft_workers{queue="ingest"} 0.0' in text
    assert 'fablecraft_request_seconds_count{route="^metrics/?$",status="401"}' in text


def test_health_is_200_only_when_queries_can_be_served(client, db, settings, tmp_path):
    assert [client.get(path).status_code for path in ("/health", "/api/v1/health/")] == [200, 200]
    settings.RAG_EMBEDDING_MODEL = str(tmp_path)
    assert client.get("/health").status_code == 503
