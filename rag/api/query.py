"""Search, and answers from it."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from rag.api.query_schema import QueryResponseSerializer, QuerySerializer
from rag.api.scoping import project_for
from rag.search import QueryService


class QueryView(APIView):
    @extend_schema(request=QuerySerializer, responses=QueryResponseSerializer, summary="Search a project")
    def post(self, request: Request) -> Response:
        body = QuerySerializer(data=request.data)
        body.is_valid(raise_exception=True)
        project = project_for(request, body.validated_data["project_id"])
        return Response(QueryService(project).query(body.as_query()))
