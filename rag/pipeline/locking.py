from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from rag.models import Entity
from rag.work import ensure_wanted


@contextmanager
def locked(entity: Entity) -> Iterator[None]:
    """A transaction that no other change to this entity overlaps, and that a cancelled job does not enter.

    Whoever needs the project's row too locks that first.
    """
    with transaction.atomic():
        entity.refresh_from_db(from_queryset=Entity.objects.select_for_update(no_key=True))
        ensure_wanted()
        yield
