"""`query`, `eval` and `mcp`. The MCP server is a real process, asked by the official client."""

import asyncio
import json
import sys
import uuid

import pytest
from mcp import Client, StdioServerParameters

from compliance import audits
from rag.errors import InvalidInput
from rag.search import browsing
from tests.fablecraft.test_commands import run
from tests.processes import ROOT
from tests.rag.search.library import MANUAL, RULES, places


@pytest.fixture
def rules(ingest):
    return ingest("rules", RULES, kind="regulation", aliases=["Part-R"])


@pytest.fixture
def audit(project, rules, ingest, run_jobs):
    started = audits.start(project, [ingest("manual", MANUAL, kind="manual")], [rules], scope=["1"], draft=True)
    run_jobs()
    return started


def test_query_shows_the_answer_the_results_and_the_way_to_each(rules):
    outcome = run("query", "How often are torque wrenches calibrated?", "--project=hangar", "--answer", "--follow")
    assert "twelve months" in outcome.text.partition("\n")[0]
    assert "[2] rules 4.2 (cited by rules 1.1: “section 4.2”)" in outcome.text
    narrowed = run("query", "torque", "--project=hangar", "--no-hybrid", "--entity=Part-R", "--section=3", "--top-k=2")
    assert (places(narrowed.data), narrowed.data["results"][0]["bm25_score"]) == ([("rules", "3.1")], None)


def test_eval_scores_search_or_verdicts(audit, tmp_path):
    (tmp_path / "q.csv").write_text("question,entity,section\nWhen is lunch?,manual,1.1\nWhen is dinner?,rules,4.2\n")
    outcome = run("eval", tmp_path / "q.csv", "--project=hangar", "--top-k=1")
    assert (outcome.data["recall"], outcome.failed) == (0.5, False)
    assert "When is dinner?\n  missed: rules 4.2\n  first results: manual 1.1" in outcome.text

    (tmp_path / "labels.csv").write_text("label,sections\n1.2,1.2\n")
    assert run("eval", tmp_path / "labels.csv", "--audit", audit.pk).data["evidence_at_1"]["share"] == 1
    for arguments, cause in [
        (["--project=hangar"], "Name the file"),
        (["--audit", audit.pk], "has been reviewed"),
        (["--audit", audit.pk, "--reviews-of", uuid.uuid4()], "no audit"),
        (["--project=hangar", "--reviews-of", audit.pk], "goes with --audit"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            run("eval", *arguments)


def test_a_long_section_is_read_in_pages(rules, monkeypatch):
    monkeypatch.setattr(browsing, "PAGE_CHARACTERS", 100)
    pages = [browsing.read_section(rules, "")]
    while offset := pages[-1]["next_offset"]:
        pages.append(browsing.read_section(rules, "", offset))
    assert "".join(page["text"] for page in pages) == rules.current_version.text
    assert len(pages) > 3


def test_an_agent_searches_reads_and_follows(process_environment, audit, other_project, ingest):
    ingest("secrets", "The harbour's torque is secret.", project=other_project)
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "fablecraft", "mcp", "--project=hangar"], env=process_environment, cwd=ROOT
    )

    async def converse():
        async with Client(server) as client:

            async def call(tool, *, fails=False, **arguments):
                reply = await client.call_tool(tool, arguments)
                assert reply.is_error == fails, reply.content
                return reply.content[0].text if fails else reply.structured_content

            tools = (await client.list_tools()).tools
            assert len(tools) == 5
            assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
            assert [entry["name"] for entry in (await call("list_documents"))["documents"]] == ["manual", "rules"]

            found = await call("search", query="torque", top_k=2, follow_references=True, kinds=["regulation"])
            assert places(found) == [("rules", "1.1"), ("rules", "4.2")]
            assert "secret" not in json.dumps(await call("search", query="secret torque", top_k=50))
            assert "top_k must be" in await call("search", query="torque", top_k=0, fails=True)

            section = await call("read_section", entity="Part-R", section="2.1")
            assert "human factors" in section["text"]
            assert [child["section"] for child in section["subsections"]] == ["2.1(a)", "2.1(b)"]
            assert "closest labels are" in await call("read_section", entity="rules", section="2.2", fails=True)
            assert "no entity" in await call("read_section", entity="secrets", fails=True)

            (reference,) = (await call("follow_references", entity="rules", section="1.1"))["references"]
            assert "fewer than five members" in reference["targets"][0]["text"]
            cited_by = (await call("follow_references", entity="rules", section="4.2"))["cited_by"]
            assert cited_by == [{"entity": "rules", "section": "1.1", "text": "section 4.2"}]

            (listed,) = (await call("audit_results"))["audits"]
            (row,) = (await call("audit_results", audit_id=listed["id"], requirement="1.2"))["requirements"]
            assert (row["label"], row["evidence"][0]["section"]) == ("1.2", "1.2")
            assert (await call("audit_results", audit_id=listed["id"], result="addressed"))["requirements"] == []
            assert "no audit" in await call("audit_results", audit_id=str(uuid.uuid4()), fails=True)

    asyncio.run(converse())
