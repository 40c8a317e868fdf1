"""Build the website with Jupyter Book, and copy it to a folder without harming what is there."""

import gc
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from islands_glm.tools.book.store import work_folder

# Lists the files of the last copy: the only ones that a later copy may replace or remove.
MANIFEST = ".islands-glm-files"
# Sphinx keeps so many objects that, by default, looking for garbage takes much of a build.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def build_site(book: Path, work: Path | None = None, **overrides: Any) -> Path:
    """Build the book and return the folder that holds its index.html."""
    if find_spec("jupyter_book") is None:
        raise ValueError(
            "Building the website needs the [book] extra. "
            'In a clone of the repository, run: pip install ".[book]"'
        )
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from jupyter_book.sphinx import build_sphinx

    site = (work or work_folder(book)) / "html"
    print("Building the book", flush=True)
    failed = build_sphinx(
        book,
        site,
        noconfig=True,
        path_config=book / "_config.yml",
        confoverrides={
            "external_toc_path": (book / "_toc.yml").as_posix(),
            "latex_individualpages": False,
            **overrides,
        },
        quiet=True,
    )
    if failed:
        raise ValueError("The book was not built. The errors or warnings above say why.")
    return site


def check_destination(out: Path) -> None:
    """Refuse a folder that holds something other than an earlier copy of the site."""
    if not out.exists() or (out / MANIFEST).exists():
        return
    # Hidden entries, such as the .git of a pages branch, can stay beside the site.
    others = sorted(entry.name for entry in out.iterdir() if not entry.name.startswith("."))
    if others:
        raise ValueError(
            f"{out} already holds other things ({', '.join(others[:3])}). "
            "Give --out a new or empty folder."
        )


def copy_site(site: Path, out: Path) -> None:
    """Copy the site to `out`, removing what only an earlier copy had and keeping all else."""
    check_destination(out)
    manifest = out / MANIFEST
    before = set(manifest.read_text("utf-8").splitlines()) if manifest.exists() else set()
    now = {file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file()}
    for name in sorted(now - before):
        if (out / name).exists() and (out / name).read_bytes() != (site / name).read_bytes():
            raise ValueError(f"{out / name} is not the book's. Move it, or choose another --out.")
    for file in list(out.rglob("*")):
        if file.relative_to(out).as_posix() in before - now:
            file.unlink()
    out.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(sorted(now)), "utf-8")
    shutil.copytree(site, out, dirs_exist_ok=True)
