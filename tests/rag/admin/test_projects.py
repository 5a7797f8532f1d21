from rag.models import ApiKey, Project
from tests.admin_pages import select, url, words


def test_whoever_makes_a_project_owns_it(browse, alice):
    browse.post(url("rag_project_add"), {"name": "tower"})
    assert alice.memberships.get(project__name="tower").role == "owner"
    assert "already a project named" in words(browse.post(url("rag_project_add"), {"name": "tower"}))


def test_an_owner_adds_changes_and_removes_members_but_not_the_last_owner(browse, project, alice, bob):
    def post(**data):
        return words(browse.post(url("project_members", project), data, follow=True))

    def roles():
        return dict(project.memberships.values_list("user__username", "role"))

    assert "no active user by that name" in post(username="nobody", role="viewer")
    post(username="bob", role="viewer")
    post(username="bob", role="reviewer")
    assert "only owner" in post(username="alice", role="viewer")
    assert "only owner" in post(remove=alice.memberships.get().pk)
    assert roles() == {"alice": "owner", "bob": "reviewer"}
    elsewhere = bob.memberships.exclude(project=project).get()
    assert browse.post(url("project_members", project), {"remove": elsewhere.pk}).status_code == 404
    post(remove=bob.memberships.get(project=project).pk)
    assert roles() == {"alice": "owner"}


def test_a_key_is_shown_once_and_can_be_revoked(browse, project):
    address = url("project_keys", project)
    [secret] = select(browse.post(address, {"name": "agent", "role": "viewer"}), "//*[@id='secret']/text()")
    key = ApiKey.find(secret)
    assert (key.project, key.role) == (project, "viewer")
    assert secret not in words(browse.get(address))
    browse.post(address, {"revoke": key.pk})
    assert ApiKey.find(secret) is None


def test_settings_are_saved_and_a_model_that_is_not_offered_is_refused(browse, project):
    data = {"name": "hangar", "embedding_model": project.embedding_model, "graph_mode": "off", "token_cap": 500}
    browse.post(url("project_settings", project), data)
    refused = browse.post(url("project_settings", project), data | {"embedding_model": "someone/elses-model"})
    assert select(refused, "//*[@class='errorlist']")
    project.refresh_from_db()
    assert (project.token_cap, project.allow_hosted_models) == (500, False)
    assert project.embedding_model == data["embedding_model"] and not project.next_embedding_model


def test_deleting_a_project_needs_its_name(browse, project):
    assert "not its name" in words(browse.post(url("rag_project_delete", project), {"name": "hanger"}))
    browse.post(url("rag_project_delete", project), {"name": "hangar"})
    assert not Project.objects.exists()
