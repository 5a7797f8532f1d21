"""Routes are written with no trailing slash; the site's middleware takes one off a request."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from rag.api.tokens import RefreshView, TokenView

router = SimpleRouter(trailing_slash=False)

urlpatterns = [
    path("auth/token", TokenView.as_view()),
    path("auth/refresh", RefreshView.as_view()),
    *router.urls,
]
