"""Where the book's sources and data lie: inside an installed wheel, or in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
BOOK = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent
CHAPTERS = BOOK / "chapters"
DATA = BOOK / "data"
REFERENCES = BOOK / "references.bib"
# On the website, the way from a chapter's page to the tables that readers can download.
DOWNLOADS = "../data"
