import json

import lxml.html
import pytest
from django.utils.http import urlencode

from rag import projects
from tests.admin_pages import MANUAL, select, url, words
from tests.scripted_model import failure


@pytest.fixture
def ask(browse, ingest):
    ingest("manual", MANUAL, "manual")

    def final_page(**switches):
        query = urlencode({"query_text": "How often is the emergency brake tested?", "top_k": 3, **switches})
        lines = browse.post(f"{url('ask')}?{query}").getvalue().splitlines()
        return lxml.html.fromstring(f"<div>{json.loads(lines[-1])['html']}</div>")

    return final_page


def test_a_citation_opens_its_passage_highlighted(browse, ask):
    page = ask(use_agentic_rag="on")
    opened = browse.get(page.xpath("//p[contains(@class, 'fc-answer')]/a/@href")[0])
    assert "tests the emergency brake every week" in "".join(select(opened, "//mark//text()"))


def test_a_score_shows_only_when_its_stage_is_switched_on(ask):
    def scores(page):
        return [cell.text != "–" for cell in page.xpath("//tbody/tr[1]/td[@class='fc-number']")]

    assert scores(ask()) == [True, False, False]
    assert scores(ask(use_hybrid_search="on")) == [True, True, False]


def test_passages_still_show_when_the_model_fails(ask, model_server):
    model_server.reply(failure(401))
    text = ask(use_agentic_rag="on").text_content()
    assert "No answer was written" in text and "emergency brake every week" in text


def test_the_graph_can_be_clicked_through(browse, project, ingest):
    projects.update_project(project, graph_mode="structure")
    section = ingest("manual", MANUAL, "manual").current_version.sections.get(label="1")
    page = browse.get(url("graph", project), {"section": section.pk})
    [brakes] = select(page, "//svg/a[contains(title, 'Brakes')]/@href")
    assert "Brakes" in select(browse.get(url("graph", project) + brakes), "//div[@class='fc-head']//h2/text()")[0]
    assert "no such node" in words(browse.get(url("graph", project), {"node": "missing"}))
