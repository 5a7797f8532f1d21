#!/usr/bin/env python3
"""Django's command line. The embedded services run for as long as it does."""

import sys

from fablecraft.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
