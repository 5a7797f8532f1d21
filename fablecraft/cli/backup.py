import argparse
from pathlib import Path

from fablecraft.cli.outcome import Outcome
from fablecraft.operations.backups import write_backup
from rag.errors import InvalidInput


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the ZIP file to write")


def run(options: argparse.Namespace) -> Outcome:
    path = options.file
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path} must be a file's name in a folder that exists.")
    missing = write_backup(path)["missing_files"]
    size = path.stat().st_size
    lines = [f"Wrote {path} ({size / 2**20:.1f} MB).", *(f"Storage lacks {name}; run `doctor`." for name in missing)]
    return Outcome({"file": str(path), "bytes": size, "missing_files": missing}, "\n".join(lines), bool(missing))
