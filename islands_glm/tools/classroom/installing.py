"""The cell with which a handout installs the package, at the version that wrote it."""

import re
import zipfile
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote, urlsplit

from islands_glm.exercises.markers import INSTALL_END, INSTALL_NOTE
from islands_glm.messages import quote

WHEEL = re.compile(r"islands_glm-([^-]+)-[\w.-]+\.whl")
CELL = """\
{note}
import importlib.metadata
import subprocess
import sys


def has_the_package():
    importlib.invalidate_caches()
    found = importlib.metadata.distributions(name="islands-glm")
    return any(package.version == {version!r} for package in found)


if not has_the_package():
    pip = [sys.executable, "-m", "pip", "install", "--quiet", {source!r}]
    said = subprocess.run(pip, capture_output=True, text=True).stderr
    if not has_the_package():
        raise RuntimeError(said + {advice!r})
    if "islands_glm" in sys.modules:
        {end}"""


def install_cell(source: str) -> str:
    """Code that installs from an address, or from a wheel that lies beside the notebook."""
    wanted = version("islands-glm")
    if wheel := local_wheel(source):
        source, advice = wheel.name, f"Put {wheel.name} in this notebook's folder, or upload it."
    else:
        _check_address(source)
        advice = "Check your connection, and then tell your instructor."
    named = WHEEL.fullmatch(unquote(urlsplit(source).path).rpartition("/")[2])
    if source.endswith(".whl") and not (named and named[1] == wanted):
        raise ValueError(f"{quote(source)} is not a wheel of islands-glm {wanted}, which you run.")
    advice = f"islands-glm {wanted} could not be installed. {advice}"
    return CELL.format(
        note=INSTALL_NOTE, version=wanted, source=source, advice=advice, end=INSTALL_END
    )


def local_wheel(source: str) -> Path | None:
    """The file that `source` names, or None for an address."""
    if "://" in source:
        return None
    if not (source.endswith(".whl") and zipfile.is_zipfile(source)):
        raise ValueError(
            f"--install needs an https address or a wheel, and {quote(source)} is neither. "
            "To make a wheel, run `pip wheel --no-deps .` in a copy of the repository."
        )
    return Path(source)


def _check_address(address: str) -> None:
    parts = urlsplit(address)
    if parts.username or parts.password:
        raise ValueError("The --install address holds a login, which every student could read.")
    is_file = parts.scheme in ("https", "http") and parts.path.endswith((".whl", ".zip", ".tar.gz"))
    reference = parts.path.partition("@")[2] if parts.scheme == "git+https" else ""
    # A branch moves, and the handouts must go on installing what wrote them.
    if not (is_file or re.fullmatch(r"[0-9a-f]{7,40}|v?\d[\w.]*", reference)):
        raise ValueError(
            f"{quote(address)} does not name one version. Give the address of a wheel, or "
            "git+https://...@ followed by a commit or a tag such as v1.2."
        )
