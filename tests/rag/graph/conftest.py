import pytest

from rag.graph.store import open_store
from rag.models import Project
from tests.rag.graph.storyteller import storyteller
from tests.rag.graph.view import GraphView


@pytest.fixture
def project(db):
    open_store().wait_until_up(30)
    return Project.objects.create(name="hangar", graph_mode="structure")


@pytest.fixture
def graph(project):
    return GraphView(project)


@pytest.fixture
def model(project, model_server):
    """Puts the project in extract mode, with a model that knows the legend."""
    project.graph_mode = "extract"
    project.save()
    model_server.respond(storyteller)
    return model_server
