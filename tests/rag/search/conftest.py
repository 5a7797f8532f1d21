import pytest

from tests.rag.search.library import MANUAL, RULES


@pytest.fixture
def rules(ingest):
    return ingest("rules", RULES, kind="regulation", aliases=["Part-R"])


@pytest.fixture
def manual(ingest):
    return ingest("manual", MANUAL, kind="manual")
