import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rag.models import Entity, Role
from tests.rag.pipeline.documents import RULES


def test_a_file_is_uploaded_processed_and_read_back(api, project, run_jobs):
    body = {"project_id": project.pk, "file": SimpleUploadedFile("rules.md", RULES.encode()), "aliases": ["HR", "Code"]}
    reply = api.post("/api/v1/entities/", body, format="multipart")
    assert (reply.status_code, reply.json()["status"], reply.json()["version"]) == (202, "pending", None)
    run_jobs()
    path = f"/api/v1/entities/{reply.json()['id']}"
    entity = api.get(path).json()
    assert [entity[key] for key in ("name", "status", "version", "aliases")] == ["rules", "ready", 1, ["HR", "Code"]]
    assert api.get("/api/v1/chunks", {"entity_id": entity["id"], "current": True}).json()["count"] == entity["chunks"]
    assert api.get("/api/v1/chunks", {"processing_status": "Failed"}).json()["count"] == 0
    sections = api.get(f"{path}/outline").json()["sections"]
    assert {section["label"]: section["parent"] for section in sections}["1.1(a)"] == "1.1"
    [reference] = api.get(f"{path}/references").json()["references"]
    assert (reference["section"], reference["targets"]) == ("1.1(b)", [{"entity": "rules", "section": "2.1"}])
    assert b"".join(api.get(f"{path}/file").streaming_content) == RULES.encode()


def test_text_with_nul_is_cleaned(api, project, run_jobs):
    body = {"project_id": project.pk, "name": "note", "text": "The door\x00 sticks.", "kind": "evidence"}
    assert api.post("/api/v1/entities", body).status_code == 202
    run_jobs()
    assert project.chunks.get().raw_chunk.split() == ["The", "door", "sticks."]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"name": "note"}, 422, "file or a text"),
        ({"text": "Words."}, 422, "name"),
        ({"name": "note", "text": "Words.", "kind": "poem"}, 422, "kind"),
        ({"name": "note", "text": "Words.", "project_id": uuid.UUID(int=1)}, 404, "project"),
        ({"name": "note", "text": "x" * 2**20}, 413, "MB"),
    ],
)
def test_bad_input_names_its_cause(api, project, settings, body, status, cause):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    reply = api.post("/api/v1/entities", {"project_id": project.pk} | body)
    assert (reply.status_code, cause in reply.json()["detail"], Entity.objects.count()) == (status, True, 0)


@pytest.mark.parametrize("body", ["{", "[" * 100_000, "[]", '"text"', r'{"kind": "\ud800"}'], ids=range(5))
def test_json_that_cannot_be_used_is_422(api, body):
    assert api.post("/api/v1/entities", body, content_type="application/json").status_code == 422


def test_an_unknown_route_is_json_too(api):
    assert api.get("/api/v1/nothing").json() == {"detail": "There is no such route."}


def test_actions_change_the_status(api, ingest, run_jobs):
    path = f"/api/v1/entities/{ingest('rules', RULES).pk}"
    steps = {"reprocess": "pending", "cancel": "failed", "retry": "pending", "archive": "archived"}
    assert {action: api.post(f"{path}/{action}").json()["status"] for action in steps} == steps
    assert api.post(f"{path}/retry").status_code == 409
    api.post(f"{path}/unarchive")
    run_jobs()
    assert api.patch(path, {"kind": "manual"}).json()["kind"] == Entity.objects.get(status="ready").kind == "manual"
    assert (api.delete(path).status_code, Entity.objects.count()) == (204, 0)


def test_a_viewer_reads_and_cannot_write(api_as, member, project, ingest):
    viewer, path = api_as(member("vera", project, Role.VIEWER)), f"/api/v1/entities/{ingest('rules', RULES).pk}"
    upload = viewer.post("/api/v1/entities", {"project_id": project.pk, "name": "note", "text": "Words."})
    refused = [upload, viewer.post(f"{path}/archive"), viewer.patch(path, {"kind": "manual"}), viewer.delete(path)]
    assert [reply.status_code for reply in (viewer.get(path), *refused)] == [200, 403, 403, 403, 403]
    assert (Entity.objects.get().status, Entity.objects.get().kind) == ("ready", "other")
