"""Who may do what. Every route, page and tool asks here."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from rag.models import ApiKey, Project, Role


@dataclass(frozen=True)
class KeyHolder:
    """Stands where Django expects a user, for a request that carries a project's API key."""

    key: ApiKey
    is_authenticated = True
    is_active = True
    is_superuser = False

    @property
    def pk(self) -> str:
        return f"key-{self.key.pk}"

    def __str__(self) -> str:
        return f"API key {self.key}"


def projects_for(user: Any, role: Role = Role.VIEWER) -> QuerySet[Project]:
    """The projects in which a user or key holder has at least this role."""
    if isinstance(user, KeyHolder):
        allowed = user.key.role in Role.at_least(role)
        return Project.objects.filter(pk=user.key.project_id) if allowed else Project.objects.none()
    if not (user.is_authenticated and user.is_active):
        return Project.objects.none()
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user, memberships__role__in=Role.at_least(role))


def has_role(user: Any, project: Project, role: Role = Role.VIEWER) -> bool:
    if isinstance(user, KeyHolder):  # spares the commonest request a query
        return user.key.project_id == project.pk and user.key.role in Role.at_least(role)
    return projects_for(user, role).filter(pk=project.pk).exists()


def require_role(user: Any, project: Project, role: Role = Role.VIEWER) -> None:
    if not has_role(user, project, role):
        is_member = role != Role.VIEWER and has_role(user, project)
        raise PermissionDenied(f"This needs the {role} role." if is_member else "You are not a member of this project.")
