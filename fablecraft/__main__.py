import sys

from fablecraft.cli import main

sys.exit(main())
