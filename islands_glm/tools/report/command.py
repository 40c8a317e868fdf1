"""`islands-glm report`."""

import io
import sys
from argparse import Namespace
from typing import Any


def add_commands(subparsers: Any) -> None:
    """Add the report command."""
    about = "Fit the plausible count models to your own table, and write a one-page report."
    parser = subparsers.add_parser("report", help="analyse your own counts", description=about)
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV, TSV or xlsx file with one row for each count")
    add("formula", metavar="FORMULA", help='the count and its predictors: "catch ~ depth + site"')
    add("--exposure", metavar="COL", help="the column of time, area or effort")
    add("--zero", metavar="FORMULA", help='the predictors of the zero part: "~ site"')
    add("--group", metavar="COL", help="the column that names groups of related rows")
    add("--sheet", metavar="NAME", help="the sheet, if several could hold the table")
    add("--decimal", metavar="MARK", help="the decimal mark, if 1,234 could be read either way")
    add("--out", metavar="PAGE", default="report.html", help="default: %(default)s")
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    """Write the page, and print the comparison and the rate ratios."""
    from .api import report

    options = {name: getattr(args, name) for name in ("exposure", "zero", "group", "sheet")}
    result = report(args.file, args.formula, decimal=args.decimal, out=args.out, **options)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show every label
    print(f"{result}\n\nWrote {args.out}")
