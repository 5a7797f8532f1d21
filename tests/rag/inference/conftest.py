import pytest

from rag.inference.llm import get_language_model


@pytest.fixture
def model(model_server, project):
    return get_language_model(project)


@pytest.fixture
def ask(model):
    def complete(text="How long are records kept?", **options):
        return model.complete([{"role": "user", "content": text}], **{"purpose": "test", **options})

    return complete


@pytest.fixture
def stream(model):
    """The provisional pieces, and the final text."""

    def run(text="How long are records kept?"):
        pieces, generator = [], model.stream([{"role": "user", "content": text}], purpose="test")
        try:
            while True:
                pieces.append(next(generator))
        except StopIteration as end:
            return pieces, end.value

    return run
