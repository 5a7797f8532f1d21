from textwrap import dedent

import pytest

from rag.documents import read_document
from tests.rag.documents.checks import assert_sound


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name and reads it. Every document must keep the outline's promises."""

    def read(content, name="document.txt"):
        path = tmp_path / name
        path.write_bytes(dedent(content).lstrip("\n").encode() if isinstance(content, str) else content)
        document = read_document(path)
        assert_sound(document)
        return document

    return read
