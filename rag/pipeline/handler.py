from abc import ABC, abstractmethod

from rag.models import Version


class Handler(ABC):
    """A step of the processor chain. It may be killed at any moment and run again, so it skips what is done.

    An error that it raises fails the entity, or, once the version is searchable, its unfinished chunks.
    Long work calls `rag.work.checkpoint()` after each piece that it saves.
    """

    stage = "processing"  # shown as the entity's progress
    queue = "ingest"  # or "graph", whose work never delays search

    @abstractmethod
    def applies(self, version: Version) -> bool:
        """Whether this handler's own output is missing or stale."""

    @abstractmethod
    def process(self, version: Version) -> None: ...
