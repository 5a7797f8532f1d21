from typing import Any

from rest_framework import mixins, serializers
from rest_framework.exceptions import PermissionDenied

from rag import projects, removal
from rag.access import KeyHolder
from rag.api.scoping import ProjectViewSet
from rag.models import Project, Role


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = [
            "id",
            "name",
            "description",
            "embedding_model",
            "next_embedding_model",
            "graph_mode",
            "allow_hosted_models",
            "token_cap",
            "created_at",
        ]
        read_only_fields = ["next_embedding_model"]

    def validate_embedding_model(self, name: str) -> str:
        choices = projects.embedding_choices()
        if name not in choices and name != getattr(self.instance, "embedding_model", None):
            raise serializers.ValidationError(
                f"Choose one of {', '.join(choices)}, or add it to RAG_EMBEDDING_CHOICES."
            )
        return name


class ProjectsView(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    ProjectViewSet,
):
    """Whoever makes a project owns it. Only an owner changes or deletes one."""

    queryset = Project.objects.all()
    serializer_class = ProjectSerializer
    filterset_fields = ["name"]
    project_path = ""
    write_role = Role.OWNER

    def perform_create(self, serializer: Any) -> None:
        user: Any = self.request.user
        if isinstance(user, KeyHolder):
            raise PermissionDenied("An API key belongs to one project. Log in as a user to make another.")
        serializer.instance = projects.create_project(owner=user, **serializer.validated_data)

    def perform_update(self, serializer: Any) -> None:
        projects.update_project(serializer.instance, **serializer.validated_data)

    def perform_destroy(self, instance: Project) -> None:
        removal.delete_project(instance)
