import pytest

from rag.answers import Source


@pytest.fixture
def sources():
    records = (
        "2.14 Records\nThe organisation shall keep maintenance records for three years after release. "
        "Copies may be held by the operator. Questions go to records@example.org."
    )
    tools = "Staff shall not:\n(a) use uncalibrated tools;\n(b) borrow tools from another hangar.\nTools are tagged."
    finnish = "Huoltotallenteet säilytetään 3 vuotta. Työkalut kalibroidaan vuosittain."
    return [
        Source(11, records, "Manual", "2.14", 61, 1000),
        Source(12, tools, "Manual", "2.5", 40, 500),
        Source(13, finnish, "Käsikirja", "2.14", None, 0, "fi"),
    ]
