"""`islands-glm report`."""

import io
import re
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
    add("--interest", metavar="COL", nargs="+", help="the predictors to write about (default: all)")
    add("--time", metavar="COL", help="the column that puts the rows in time order")
    add("--frequency", metavar="COL", help="the column that says how often each row occurred")
    about = "each row is one observation, though a column looks like frequencies"
    add("--no-frequency", dest="frequency", action="store_const", const=False, help=about)
    add("--sheet", metavar="NAME", help="the sheet, if several could hold the table")
    add("--decimal", metavar="MARK", help="the decimal mark, if 1,234 could be read either way")
    about = "codes for 'not recorded': -99 for any column, depth=-99 for one, depth= for none"
    add("--missing", metavar="CODE", nargs="*", action="extend", help=about)
    add("--rows", metavar="FIRST-LAST", nargs="+", help="the observations: 2-25, or 2-13,15-26")
    add("--out", metavar="PAGE", default="report.html", help="default: %(default)s")
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    """Write the page, and print its main findings."""
    from .api import report

    names = ("exposure", "zero", "group", "interest", "time", "frequency", "sheet", "decimal")
    options = {name: getattr(args, name) for name in names}
    options |= {"missing": _missing(args.missing), "rows": _rows(args.rows)}
    result = report(args.file, args.formula, out=args.out, **options)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show every label
    print(f"{result}\n\nWrote {args.out}")


def _missing(codes: list[str] | None) -> list[str] | dict[str, list[str]] | None:
    if not codes or not any("=" in code for code in codes):
        return codes
    if not all("=" in code for code in codes):
        raise ValueError("Name the column of every code or of none: --missing depth=-99 catch=")
    by_column: dict[str, list[str]] = {}
    for column, _, code in (entry.rpartition("=") for entry in codes):
        by_column.setdefault(column, []).extend(filter(None, [code]))
    return by_column


def _rows(words: list[str] | None) -> list[tuple[int, int]] | None:
    if words is None:
        return None
    text = " ".join(words)
    if not re.fullmatch(r"\d+[ ,:]\d+|\d+-\d+([, ]+\d+-\d+)*", text):
        raise ValueError(f"Give --rows as 2-25, or as 2-13,15-26, not {text!r}.")
    return [(int(first), int(last)) for first, last in re.findall(r"(\d+)\D(\d+)", text)]
