"""Logging in."""

from typing import Any

from django.contrib.auth import authenticate
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework_simplejwt.authentication import JWTAuthentication
from rest_framework_simplejwt.exceptions import TokenError
from rest_framework_simplejwt.tokens import RefreshToken

from rag.api.throttling import login_wait


class LoginSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class RefreshSerializer(serializers.Serializer[Any]):
    refresh_token = serializers.CharField()


class TokenSerializer(serializers.Serializer[Any]):
    access_token = serializers.CharField()
    token_type = serializers.CharField()
    expires_in = serializers.IntegerField(help_text="Seconds.")
    refresh_token = serializers.CharField()


class OpenView(APIView):
    authentication_classes = ()
    permission_classes = ()

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"  # without one, DRF turns 401 into 403


class TokenView(OpenView):
    @extend_schema(request=LoginSerializer, responses=TokenSerializer, summary="Log in")
    def post(self, request: Request) -> Response:
        login = LoginSerializer(data=request.data)
        login.is_valid(raise_exception=True)
        if wait := login_wait(request, login.validated_data["username"]):
            raise exceptions.Throttled(wait)
        user = authenticate(request._request, **login.validated_data)
        if user is None:
            raise exceptions.AuthenticationFailed("The username or the password is wrong.")
        return _tokens(RefreshToken.for_user(user))


class RefreshView(OpenView):
    @extend_schema(request=RefreshSerializer, responses=TokenSerializer, summary="Get a new access token")
    def post(self, request: Request) -> Response:
        body = RefreshSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        try:
            refresh = RefreshToken(body.validated_data["refresh_token"])
        except TokenError as error:
            raise exceptions.AuthenticationFailed(f"The refresh token is not valid: {error}") from error
        JWTAuthentication().get_user(refresh)  # refuses a user who is gone or inactive, or has a new password
        return _tokens(refresh)


def _tokens(refresh: RefreshToken) -> Response:
    access = refresh.access_token
    return Response(
        {
            "access_token": str(access),
            "token_type": "bearer",
            "expires_in": int(access.lifetime.total_seconds()),
            "refresh_token": str(refresh),
        }
    )
