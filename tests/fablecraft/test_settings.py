import os
import secrets

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from fablecraft import environment
from tests.processes import fablecraft


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (lambda name: environment.flag(name, True), "maybe"),
        (lambda name: environment.integer(name, 5), "0"),
        (lambda name: environment.integer(name, 5), "5.5"),
        (lambda name: environment.number(name, 1, maximum=2), "nan"),
        (lambda name: environment.number(name, 1, maximum=2), "3"),
        (lambda name: environment.choice(name, "a", ["a"]), "b"),
        (lambda name: environment.url(name, ["redis"]), "localhost:6379"),
        (lambda name: environment.url(name, ["redis"]), "redis://:hunter2@host:port"),
    ],
)
def test_a_bad_value_is_named_and_a_password_is_not_shown(monkeypatch, read, value):
    monkeypatch.setenv("SOME_SETTING", value)
    with pytest.raises(ImproperlyConfigured, match="SOME_SETTING") as raised:
        read("SOME_SETTING")
    assert "hunter2" not in str(raised.value)


def test_a_bad_value_in_the_env_file_stops_start_up(tmp_path):
    (tmp_path / "env").write_bytes(b"\xef\xbb\xbfRAG_MAX_TOP_K=lots\r\n")
    message = fablecraft(os.environ | {"FABLECRAFT_ENV_FILE": str(tmp_path / "env")}, "token", status=2)
    assert message == "fablecraft: RAG_MAX_TOP_K must be a whole number from 1 up, not 'lots'.\n"


def test_production_needs_its_secret_and_then_passes_the_deployment_checks():
    production = os.environ | {"FABLECRAFT_PRODUCTION": "true", "ALLOWED_HOSTS": "docs.example"}
    check = ("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert "SECRET_KEY" in fablecraft(production, *check, status=2)
    assert "no issues" in fablecraft(production | {"SECRET_KEY": secrets.token_urlsafe(50)}, *check)["output"]


def test_no_migration_is_missing(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)  # exits if one is
