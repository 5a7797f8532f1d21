import os
from contextlib import suppress

import psutil
import pytest


class Installation:
    """An empty home, for commands that start their own services."""

    def __init__(self, home):
        self.home = home
        self.environment = os.environ | {"FABLECRAFT_HOME": str(home)}

    def processes(self, word=""):
        """Those that run in this home or for it, and have the word in their command line."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("FABLECRAFT_HOME") == str(self.home) or str(self.home) in process.cwd()
                if ours and word in " ".join(process.cmdline()):
                    found.append(process)
        return found


@pytest.fixture
def installation(tmp_path):
    made = Installation(tmp_path / "a home with a name long enough to overflow the path of a socket that lay in it")
    yield made
    for process in made.processes():
        with suppress(psutil.Error):
            process.kill()
