import pytest

import purtree as pt
from purtree.support.atomic import replacing


def interrupted(path):
    with replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "model.rules"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        interrupted(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_link_and_a_mode_survive(tmp_path):
    path, link = tmp_path / "real", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(pt.PurtreeError, match=r"Cannot write .*nowhere"):
        interrupted(tmp_path / "nowhere" / "model.rules")


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "signed.rules").touch(0o444)
    monkeypatch.setattr("os.access", lambda *_: False)  # As for anyone but the superuser.
    with pytest.raises(pt.PurtreeError, match="read-only"):
        interrupted(path)


def test_what_is_no_path_is_refused():
    with pytest.raises(pt.PurtreeError, match="path of a file"):
        interrupted(None)
