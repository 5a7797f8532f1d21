import pytest

from rag.graph.store import open_store
from rag.models import Project
from tests.rag.graph.view import GraphView


@pytest.fixture
def project(db):
    open_store().wait_until_up(30)
    return Project.objects.create(name="hangar", graph_mode="structure")


@pytest.fixture
def graph(project):
    return GraphView(project)
