"""The commands, run in this process against the test's database, with real workers where they wait."""

import argparse
import io
import socket
from importlib import import_module

import pytest

from fablecraft.cli import COMMANDS, main
from fablecraft.cli.outcome import Outcome
from rag.errors import FableCraftError, InvalidInput
from tests.processes import fablecraft
from tests.rag.pipeline.documents import RULES


def run(name, *arguments):
    command, parser = import_module(f"fablecraft.cli.{name}"), argparse.ArgumentParser()
    command.add_arguments(parser)
    return command.run(parser.parse_args(map(str, arguments)))


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "manage"])
def test_every_command_has_help_and_json(name, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # pytest keeps its own
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert "--json" in capsys.readouterr().out


def test_one_bad_file_in_a_folder_does_not_stop_the_rest(process_environment, tmp_path):
    files = {
        "rules.md": RULES,
        "broken.docx": "PK\x03\x04",
        "a/note.txt": "One.",
        "b/note.txt": "Two.",
        ".hidden.txt": "?",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    rows = fablecraft(process_environment, "ingest", tmp_path, "--project", "new", status=1)["entities"]
    assert {row["name"]: (row["status"], bool(row["error"])) for row in rows} == {
        "a/note.txt": ("ready", False),
        "b/note.txt": ("ready", False),
        "broken": ("failed", True),
        "rules": ("ready", False),
    }


def test_outline_and_references(ingest, project):
    entity = ingest("rules", RULES, aliases=["Code"])
    outline = run("outline", "code", "--project", project.pk)
    assert "".join(section["text"] for section in outline.data["sections"]) == entity.current_version.text
    assert "    1.1  Keeping records" in outline.text.splitlines()
    assert run("references", "--project", "hangar").text == 'resolved  rules 1.1(b): "Section 2.1" -> rules 2.1'


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["token", "--project", "hanger"], "no project 'hanger'. Choose from: hangar"),
        (["outline", "nothing", "--project", "hangar"], "no entity named 'nothing'"),
        (["ingest", "/no/such/file", "--project", "hangar"], "no file or folder /no/such/file"),
    ],
)
def test_a_wrong_call_names_its_cause(project, arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        run(*arguments)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(FableCraftError, match=r"in use.*--port"):
        run("up", "--port", taken.getsockname()[1])


def test_a_terminal_that_lacks_a_letter_still_gets_the_result(monkeypatch):
    monkeypatch.setattr("sys.stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
    Outcome({}, "Työkalut").show(as_json=False)
    assert terminal.buffer.getvalue() == b"Ty\\xf6kalut\n"
