import argparse
from dataclasses import asdict, replace

from fablecraft.cli.outcome import Outcome
from fablecraft.operations.diagnosis import CHECKS
from rag.health import Check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="queue stuck work again, and delete orphans")
    parser.add_argument("--only", action="append", choices=CHECKS, help="run only this check; repeatable")


def run(options: argparse.Namespace) -> Outcome:
    checks = [CHECKS[name](options.fix) for name in options.only or CHECKS]
    checks = [replace(check, remedy="") if check.ok else check for check in checks]
    failed = not all(check.ok for check in checks)
    return Outcome({"checks": [asdict(check) for check in checks]}, "\n".join(map(_lines, checks)), failed)


def _lines(check: Check) -> str:
    line = f"{'ok' if check.ok else 'PROBLEM':<9}{check.name:<10}{check.message}"
    return f"{line}\n{'':<19}{check.remedy}" if check.remedy else line
