"""The addresses that follow from one setting: where the book's repository is published."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

import yaml

# The publishing workflow writes the readers' notebooks to this branch.
NOTEBOOK_BRANCH = "notebooks"


@dataclass(frozen=True)
class Repository:
    """A repository on GitHub, named as `owner/name`."""

    name: str
    branch: str = "main"
    hub: str = ""

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    @property
    def requirement(self) -> str:
        """What pip needs to install the package, with or without git."""
        return f"islands-glm @ {self.url}/archive/{quote(self.branch)}.zip"

    def launch_links(self, notebook: str) -> dict[str, str]:
        """Return the addresses that open a notebook; JupyterHub's lacks the hub's own part."""
        folder = self.name.partition("/")[2]
        pull = {
            "repo": self.url,
            "branch": NOTEBOOK_BRANCH,
            "urlpath": f"lab/tree/{folder}/{notebook}",
        }
        return {
            "colab": "https://colab.research.google.com/github/"
            f"{self.name}/blob/{NOTEBOOK_BRANCH}/{notebook}",
            "binder": f"https://mybinder.org/v2/gh/{self.name}/{NOTEBOOK_BRANCH}?"
            + urlencode({"urlpath": f"lab/tree/{notebook}"}),
            "hub_path": f"/hub/user-redirect/git-pull?{urlencode(pull)}",
        }

    def report_link(self, page: str) -> str:
        """Return the address of a new issue about a page."""
        return f"{self.url}/issues/new?" + urlencode({"title": f"Error in {page}"})


def find_repository(book: Path) -> Repository | None:
    """Read `repository.url` from `_config.yml`, or else ISLANDS_GLM_REPOSITORY."""
    config = yaml.safe_load((book / "_config.yml").read_text("utf-8"))
    settings = config.get("repository", {})
    url = settings.get("url") or os.environ.get("ISLANDS_GLM_REPOSITORY")
    if not url:
        return None
    address = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", url)
    if not address:
        raise ValueError(
            f"repository.url is {url!r}. Colab opens notebooks from GitHub only, "
            "so write it as https://github.com/OWNER/NAME, or leave it empty."
        )
    hub = config.get("launch_buttons", {}).get("jupyterhub_url") or ""
    return Repository(address[1], settings.get("branch") or "main", hub.rstrip("/"))
