#!/usr/bin/env python3
"""Django's command line. The embedded services run for as long as it does."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    if not find_spec("django_rq"):  # no environment is active, so use the checkout's
        os.execv(sys.executable, [sys.executable, str(Path(__file__).with_name("run")), "manage", *sys.argv[1:]])

    from fablecraft.cli import main

    sys.exit(main(["manage", *sys.argv[1:]]))
