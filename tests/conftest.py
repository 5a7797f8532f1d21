"""The cast of most tests: alice owns `project`, and bob owns `other_project`."""

import os
from urllib.parse import urlsplit

import django_rq
import pytest
from django.conf import settings as django_settings
from django.db import connection
from rest_framework.test import APIClient
from rest_framework_simplejwt.tokens import AccessToken

from fablecraft.services.catalogue import DATABASE
from rag.models import Job, Membership, Project, Role
from rag.work.sweeping import sweep
from tests.scripted_model import model_server  # noqa: F401


@pytest.fixture(scope="session")
def django_db_modify_db_settings(services):
    """pytest-django asks for this before it creates the database, so the services start only when needed."""
    django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def empty_queue_and_cache(request):
    if {"db", "transactional_db"} & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        request.getfixturevalue("services")
        django_rq.get_connection("ingest").flushall()


@pytest.fixture
def member(db, django_user_model):
    """Makes a staff user with a role in a project. The password is "password"."""

    def make(name, project, role):
        user = django_user_model.objects.create_user(name, password="password", is_staff=True)
        Membership.objects.create(project=project, user=user, role=role)
        return user

    return make


@pytest.fixture
def project(db):
    return Project.objects.create(name="hangar")


@pytest.fixture
def other_project(db):
    return Project.objects.create(name="harbour")


@pytest.fixture
def alice(member, project):
    return member("alice", project, Role.OWNER)


@pytest.fixture
def bob(member, other_project):
    return member("bob", other_project, Role.OWNER)


@pytest.fixture
def api_as():
    def make(user):
        client = APIClient()
        client.default_format = "json"
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {AccessToken.for_user(user)}")
        return client

    return make


@pytest.fixture
def api(api_as, alice):
    return api_as(alice)


@pytest.fixture
def run_jobs(db):
    """Runs a real RQ worker in this process until no job of the named queues (or any) is waiting."""

    def run(*queues):
        queues = queues or tuple(django_settings.RQ_QUEUES)
        for _ in range(100):
            if not Job.objects.filter(status=Job.Status.PENDING, queue__in=queues).exists():
                return
            sweep()
            django_rq.get_worker(*queues).work(burst=True, logging_level="WARNING")
        pytest.fail("The jobs never finished")

    return run


@pytest.fixture
def ingest(project, run_jobs):
    """Adds text as a document (Markdown unless a filename says otherwise), and processes it through the queue."""

    def add(name, text, kind="other", project=project, filename=None, **details):
        from rag import entities

        entity = entities.add_text(project, name, text, kind=kind, filename=filename or f"{name}.md", **details)
        run_jobs()
        entity.refresh_from_db()
        return entity

    return add


@pytest.fixture
def process_environment(transactional_db):
    """The environment in which another process works on this test's database, queue, graph and files."""
    url = urlsplit(DATABASE.url)._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    return os.environ | {"DATABASE_URL": url}
