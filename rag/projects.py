"""Making and changing projects."""

from typing import Any

from django.db import IntegrityError, transaction

from rag.errors import Conflict
from rag.graph import upkeep
from rag.models import Membership, Project, Role


def create_project(name: str, owner: Any = None, **fields: Any) -> Project:
    try:
        with transaction.atomic():
            project = Project.objects.create(name=name, **fields)
            if owner is not None:
                Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    except IntegrityError as error:
        raise Conflict(f"There is already a project named {name!r}.") from error
    return project


def update_project(project: Project, **fields: Any) -> None:
    """Change the given fields. Another embedding model or graph mode takes effect in the background."""
    with transaction.atomic():
        project.content_changed()
        project.refresh_from_db()
        Project.objects.filter(pk=project.pk).update(**fields)
        project.refresh_from_db()
        upkeep.project_changed(project)
