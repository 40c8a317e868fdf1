"""The commands `build`, `serve`, `notebooks` and `preview`."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from islands_glm import paths


def add_commands(subparsers: _SubParsersAction) -> None:
    """Add this area's commands to the command line."""
    build = subparsers.add_parser("build", help="build the book as a website")
    build.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="a new or empty folder, or one from an earlier build (default: _build/html)",
    )
    build.set_defaults(run=_build)

    serve = subparsers.add_parser("serve", help="build the book and serve it on this computer")
    serve.add_argument("--port", type=int, help="default: 8000, or a free port if that is in use")
    serve.set_defaults(run=_serve)

    notebooks = subparsers.add_parser("notebooks", help="write the chapters as Jupyter notebooks")
    notebooks.add_argument("folder", type=Path, metavar="DIR", help="files already there are kept")
    notebooks.set_defaults(run=_notebooks)

    for command in (build, serve, notebooks):
        command.add_argument(
            "--without-solutions",
            action="store_true",
            help="leave out the solutions and keys of all exercises and quick questions",
        )

    preview = subparsers.add_parser("preview", help="build one page quickly while you write it")
    preview.add_argument("page", type=Path, help="for example chapters/03-likelihood.md")
    preview.add_argument(
        "--out", type=Path, default=Path("_build"), metavar="DIR", help="default: _build"
    )
    preview.set_defaults(run=_preview)


def _build(args: Namespace) -> None:
    from islands_glm.tools.book.site import build_site, check_destination, copy_site
    from islands_glm.tools.book.store import work_folder

    out = args.out or Path("_build", "html")
    needs_copy = out.resolve() != (work_folder(paths.BOOK) / "html").resolve()
    if needs_copy:
        check_destination(out)
    site = build_site(paths.BOOK, without_solutions=args.without_solutions)
    if needs_copy:
        copy_site(site, out)
    print(f"The book is ready: {out / 'index.html'}")


def _serve(args: Namespace) -> None:
    from islands_glm.tools.book.server import open_server
    from islands_glm.tools.book.site import build_site
    from islands_glm.tools.book.store import work_folder

    # Take the port first, so that a busy one is reported before a long build.
    with open_server(work_folder(paths.BOOK) / "html", args.port) as server:
        build_site(paths.BOOK, without_solutions=args.without_solutions)
        print(f"Read the book at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()


def _notebooks(args: Namespace) -> None:
    from islands_glm.tools.book.notebooks import write_notebooks

    write_notebooks(paths.BOOK, args.folder, solutions=not args.without_solutions)


def _preview(args: Namespace) -> None:
    from islands_glm.tools.book.preview import preview_page

    preview_page(paths.BOOK, args.page, args.out)
