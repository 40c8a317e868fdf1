"""Copying and serving the site, and the repository's address."""

import pytest

from islands_glm.cli import main
from islands_glm.tools.book import server
from islands_glm.tools.book.repository import find_repository
from islands_glm.tools.book.site import copy_site


def folder_of(path, **files):
    path.mkdir()
    for name, text in files.items():
        (path / name).write_text(text)
    return path


def contents(path):
    return {file.name: file.read_text() for file in path.iterdir() if file.name[0] != "."}


def test_a_folder_of_other_things_is_refused_before_building(tmp_path, capsys):
    out = folder_of(tmp_path / "out", thesis="mine")
    assert main(["build", "--out", str(out)]) == 2
    assert "thesis" in capsys.readouterr().err
    assert contents(out) == {"thesis": "mine"}


def test_a_second_copy_removes_only_its_own_old_files(tmp_path):
    out = tmp_path / "out"
    copy_site(folder_of(tmp_path / "one", index="1", old="1"), out)
    (out / "CNAME").write_text("mine")
    copy_site(folder_of(tmp_path / "two", index="2"), out)
    assert contents(out) == {"index": "2", "CNAME": "mine"}
    with pytest.raises(ValueError, match="CNAME is not the book's"):
        copy_site(folder_of(tmp_path / "three", index="3", CNAME="theirs"), out)
    assert contents(out) == {"index": "2", "CNAME": "mine"}


def test_the_server_is_local_and_copes_with_a_busy_port(tmp_path, monkeypatch, capsys):
    with server.open_server(tmp_path, 0) as first:
        assert first.server_address[0] == "127.0.0.1"
        assert main(["serve", "--port", str(first.server_port)]) == 2
        assert "in use" in capsys.readouterr().err
        monkeypatch.setattr(server, "DEFAULT_PORT", first.server_port)
        with server.open_server(tmp_path) as second:
            assert second.server_port != first.server_port


def test_the_workflows_address_applies_unless_one_is_set(tmp_path, monkeypatch):
    monkeypatch.setenv("ISLANDS_GLM_REPOSITORY", "https://github.com/fork/book")
    config = tmp_path / "_config.yml"
    config.write_text("repository: {url: ''}")
    assert find_repository(tmp_path).name == "fork/book"
    config.write_text("repository: {url: https://github.com/owner/book.js/}")
    assert find_repository(tmp_path).name == "owner/book.js"
    config.write_text("repository: {url: https://example.org/owner/book}")
    with pytest.raises(ValueError, match="OWNER/NAME"):
        find_repository(tmp_path)
