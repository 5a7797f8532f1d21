"""What every page shares: login, the role check, the site's frame, and how expected errors are shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce, wraps
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from rag.access import has_role, projects_for, require_role
from rag.errors import FableCraftError
from rag.models import Project, Role

View = Callable[..., Any]


def page(view: View) -> View:
    """A page for any member of staff. It must itself keep to `projects_for` the user."""

    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> Any:
        try:
            return view(request, **arguments)
        except Http404 as error:
            response = show(request, "refusal", "Not found", icon="search_off", reason=error)
            response.status_code = 404
        except PermissionDenied as error:
            response = show(request, "refusal", "Not allowed", icon="lock", reason=error)
            response.status_code = 403
        return response

    return admin.site.admin_view(explained)


def page_about(
    model: type[Model], via: str = "project", *, read: Role = Role.VIEWER, write: Role = Role.OWNER
) -> Callable[[View], View]:
    """A page about one row, which the view gets in place of the address's `pk`.

    `via` leads from the row to its project. To an outsider the row does not exist; a member needs the role `read`
    to see the page and `write` to post to it.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, pk: Any, **arguments: Any) -> Any:
            rows = visible(model._default_manager.all(), request.user, via)
            row = find(rows.select_related(via) if via else rows, pk)
            project = reduce(getattr, filter(None, via.split("__")), row)
            require_role(request.user, project, read if request.method in ("GET", "HEAD") else write)
            return view(request, row, **arguments)

        return page(guarded)

    return decorate


def page_in_project(title: str, role: Role) -> Callable[[View], View]:
    """A page that works in the project that the address names. If none is named and there are several, it asks."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest) -> Any:
            if "project" in request.GET:
                project = find(projects_for(request.user), request.GET["project"])
                require_role(request.user, project, role)
                return view(request, project)
            projects = list(projects_for(request.user, role))
            if len(projects) == 1:
                return view(request, projects[0])
            return show(request, "rag/choose_project", title, projects=projects, role=role)

        return page(guarded)

    return decorate


def visible(rows: QuerySet[Any], user: Any, via: str = "project") -> QuerySet[Any]:
    return rows.filter(**{f"{via or 'pk'}__in": projects_for(user).values("pk")})


def find(rows: QuerySet[Any], pk: Any) -> Any:
    """The row with this key, which may be any text from an address or a form."""
    try:
        return rows.get(pk=pk)
    except (rows.model.DoesNotExist, ValidationError, ValueError, TypeError):
        raise Http404("It does not exist, or belongs to a project of which you are not a member.") from None


def number(request: HttpRequest, name: str) -> int | None:
    """A whole number from the address, if it has one by this name."""
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


class Roles(dict[str, bool]):
    """Lets a template ask `can.editor`, so that it offers only what the user may do."""

    def __init__(self, user: Any, project: Project) -> None:
        self.user, self.project = user, project

    def __missing__(self, role: str) -> bool:
        return self.setdefault(role, has_role(self.user, self.project, Role(role)))


def show(
    request: HttpRequest, template: str, title: str, project: Project | None = None, **context: Any
) -> HttpResponse:
    request.current_app = admin.site.name
    frame = {**admin.site.each_context(request), "title": title, "project": project}
    if project:
        frame["can"] = Roles(request.user, project)
    if "X-Live" in request.headers:  # a page that refreshes itself must not use up the next page's messages
        frame["messages"] = []
    return render(request, f"admin/{template}.html", frame | context)


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: nothing until it is sent."""
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_shown(where: HttpRequest | BaseForm) -> Iterator[None]:
    """End the block at an expected error, and show it on the form or above the next page."""
    try:
        yield
    except FableCraftError as error:
        if isinstance(where, BaseForm):
            where.add_error(None, str(error))
        else:
            messages.error(where, str(error))
