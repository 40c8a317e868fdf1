"""The `islands-glm` command. Each area of the package adds its own subcommands."""

import atexit
import gc
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper

from islands_glm.tools.book import command as book
from islands_glm.tools.classroom import command as classroom
from islands_glm.tools.report import command as report


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 2 for input or a page that needs mending."""
    parser = ArgumentParser(
        prog="islands-glm", description="Read, teach and use the Islands GLM book."
    )
    parser.add_argument("--version", action="version", version=version("islands-glm"))
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for area in (book, classroom, report):
        area.add_commands(subparsers)
    if isinstance(sys.stdout, TextIOWrapper):  # output sent to a file on Windows may lack − and μ
        sys.stdout.reconfigure(errors="backslashreplace")
    args = parser.parse_args(argv)
    atexit.register(gc.freeze)  # or Python would search every object for cycles as it exits
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        print(f"islands-glm: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
