import pytest
from rest_framework.test import APIClient

from rag.models import ApiKey

LOGIN = {"username": "alice", "password": "password"}


def projects_with(token):
    return APIClient().get("/api/v1/projects", headers={"Authorization": f"Bearer {token}"})


@pytest.mark.parametrize("path", ["/api/v1/auth/token", "/api/v1/auth/token/"])
@pytest.mark.parametrize("encoding", ["json", "multipart"])
def test_a_password_gives_a_token(alice, path, encoding):
    reply = APIClient().post(path, LOGIN, format=encoding).json()
    assert reply["token_type"] == "bearer"
    assert projects_with(reply["access_token"]).json()["count"] == 1


def test_a_refresh_token_works_until_the_password_changes(alice):
    body = {"refresh_token": APIClient().post("/api/v1/auth/token", LOGIN).json()["refresh_token"]}
    access = APIClient().post("/api/v1/auth/refresh", body).json()["access_token"]
    assert (projects_with(access).status_code, projects_with(body["refresh_token"]).status_code) == (200, 401)
    alice.set_password("another")
    alice.save()
    assert (APIClient().post("/api/v1/auth/refresh", body).status_code, projects_with(access).status_code) == (401, 401)


def test_wrong_passwords_are_refused_and_then_throttled(alice, settings):
    settings.LOGIN_RATE_LIMIT = "2/day"
    replies = [APIClient().post("/api/v1/auth/token", LOGIN | {"password": "guess"}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [401, 401, 429]
    assert int(replies[2]["Retry-After"]) > 0


@pytest.mark.parametrize("token", ["", "nonsense", "fck_unknown", "ä"])
def test_a_bad_token_is_401(db, token):
    reply = projects_with(token)
    assert reply.status_code == 401
    assert reply.json()["detail"]


def test_an_api_key_opens_one_project_until_it_is_revoked(project, other_project):
    key, secret = ApiKey.issue(project, "agent")
    assert [row["name"] for row in projects_with(secret).json()["results"]] == [project.name]
    assert secret not in str(list(ApiKey.objects.values()))
    key.revoke()
    assert projects_with(secret).status_code == 401


def test_the_rate_limit_is_for_each_caller(api, api_as, bob, settings):
    settings.API_RATE_LIMIT = "1/day"
    statuses = [client.get("/api/v1/projects").status_code for client in (api, api, api_as(bob))]
    assert statuses == [200, 429, 200]
